# The config of both workers in compose.yml, which supplies the secrets.
# With no regions, each world gets one around its spawn. deploy/landfall.example.yml has every key.

nats:
  url: nats://nats1:4222,nats://nats2:4222,nats://nats3:4222
  user: worker
  replicas: 3

console:
  listen: 0.0.0.0:8642 # inside the container; compose.yml publishes it on loopback
