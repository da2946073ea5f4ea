# Replicas behind nginx, on one machine. See docs/running.md.
name: boundarylab

services:
  lab:
    build: ..
    deploy:
      replicas: ${REPLICAS:-2}
    environment:
      BOUNDARYLAB_THREADS: ${BOUNDARYLAB_THREADS:-2}
    read_only: true
    cap_drop: [ALL]
    mem_limit: 1500m
    restart: unless-stopped

  nginx:
    image: nginx:stable
    ports:
      - ${LISTEN:-127.0.0.1:8080}:8080
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      lab:
        condition: service_healthy
        restart: true # nginx looks the replicas up when it starts.
    restart: unless-stopped
