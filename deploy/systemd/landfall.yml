# A first config, for /etc/landfall. With no regions, each world gets one around
# its spawn. deploy/landfall.example.yml has every key.
# After a change: systemctl reload landfall

nats:
  listen: 127.0.0.1:4222
