# Three NATS servers and two workers, on one machine. docs/installing.md has the
# steps. Compose reads the variables from the environment, or from .env here.
#
#   LANDFALL_SERVERS        the folder that holds the Minecraft servers
#   LANDFALL_*_PASSWORD     one for each user in ../nats/accounts.conf
#   NATS_ROUTE_PASSWORD     for the NATS servers among themselves
#   LANDFALL_CONSOLE_TOKEN  for the workers' consoles
#   LANDFALL_UID_GID        optional: a user and group that can read the worlds
#   LANDFALL_BIND           optional: publish NATS on this address, not loopback

name: landfall

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-nats: &nats
  <<: *confined
  image: nats:2.15-alpine
  command: [nats-server, --config, /etc/nats/cluster.conf]
  working_dir: /data

# NATS would take an empty variable as an empty password; ":?" refuses it.
x-nats-environment: &nats-environment
  NATS_LISTEN: 0.0.0.0:4222
  NATS_CLUSTER_LISTEN: 0.0.0.0:6222
  NATS_ROUTES: >-
    [nats://route:${NATS_ROUTE_PASSWORD:?}@nats1:6222,
    nats://route:${NATS_ROUTE_PASSWORD:?}@nats2:6222,
    nats://route:${NATS_ROUTE_PASSWORD:?}@nats3:6222]
  NATS_ROUTE_PASSWORD: ${NATS_ROUTE_PASSWORD:?}
  LANDFALL_WORKER_PASSWORD: ${LANDFALL_WORKER_PASSWORD:?}
  LANDFALL_BRIDGE_LOBBY_PASSWORD: ${LANDFALL_BRIDGE_LOBBY_PASSWORD:?}
  LANDFALL_BRIDGE_SURVIVAL_PASSWORD: ${LANDFALL_BRIDGE_SURVIVAL_PASSWORD:?}
  LANDFALL_OBSERVER_PASSWORD: ${LANDFALL_OBSERVER_PASSWORD:?}

# Workers keep their state in NATS, and wait for it to start.
x-worker: &worker
  <<: *confined
  build:
    context: ../..
    dockerfile: deploy/docker/Dockerfile
  command: [serve, --config, /etc/landfall/landfall.yml]
  user: ${LANDFALL_UID_GID:-65532:65532}
  depends_on: [nats1, nats2, nats3]
  stop_grace_period: 15s
  volumes:
    - ./config:/etc/landfall:ro
    # At the same path inside, so that the folders that bridges announce need no mapping.
    - ${LANDFALL_SERVERS:?}:${LANDFALL_SERVERS:?}:ro

x-worker-environment: &worker-environment
  LANDFALL_NATS_PASSWORD: ${LANDFALL_WORKER_PASSWORD:?}
  LANDFALL_CONSOLE_TOKEN: ${LANDFALL_CONSOLE_TOKEN:?}

services:
  nats1:
    <<: *nats
    environment:
      <<: *nats-environment
      NATS_NAME: nats1
    volumes: ["../nats:/etc/nats:ro", "nats1:/data"]
    ports: ["${LANDFALL_BIND:-127.0.0.1}:4222:4222"]

  nats2:
    <<: *nats
    environment:
      <<: *nats-environment
      NATS_NAME: nats2
    volumes: ["../nats:/etc/nats:ro", "nats2:/data"]
    ports: ["${LANDFALL_BIND:-127.0.0.1}:4223:4222"]

  nats3:
    <<: *nats
    environment:
      <<: *nats-environment
      NATS_NAME: nats3
    volumes: ["../nats:/etc/nats:ro", "nats3:/data"]
    ports: ["${LANDFALL_BIND:-127.0.0.1}:4224:4222"]

  worker1:
    <<: *worker
    environment:
      <<: *worker-environment
      LANDFALL_WORKER_NAME: worker1
    ports: ["127.0.0.1:8642:8642"]

  worker2:
    <<: *worker
    environment:
      <<: *worker-environment
      LANDFALL_WORKER_NAME: worker2
    ports: ["127.0.0.1:8643:8642"]

volumes:
  nats1:
  nats2:
  nats3:
