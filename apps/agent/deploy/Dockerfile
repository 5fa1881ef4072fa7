# Untested: this file has not been built with Docker. Its steps have been run outside it, with the default POSTGRESQL_VERSION.
# From the repository's root: docker build -f apps/agent/deploy/Dockerfile -t tideline .
FROM node:24-trixie-slim AS build
WORKDIR /source
COPY . .
RUN npm run build \
 && npm pack --ignore-scripts --pack-destination /tmp \
 && npm install --global --prefix /opt/tideline /tmp/kafka-tideline-*.tgz

FROM node:24-trixie-slim
# `tideline backup` runs pg_dump, which refuses a server newer than itself. 17 is Debian's; any other version comes from
# PostgreSQL's own repository.
ARG POSTGRESQL_VERSION=17
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates postgresql-client-common \
 && if [ "$POSTGRESQL_VERSION" != 17 ]; then /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y; fi \
 && apt-get install --yes --no-install-recommends "postgresql-client-$POSTGRESQL_VERSION" \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/tideline /opt/tideline
ENV PATH=/opt/tideline/bin:$PATH \
    TIDELINE_LISTEN=0.0.0.0:9480
# The default database is tideline-data/ of the working directory.
WORKDIR /var/lib/tideline
RUN chown node:node .
# A number, so that Kubernetes can verify runAsNonRoot.
USER 1000:1000
VOLUME /var/lib/tideline
EXPOSE 9480
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:9480/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tideline"]
CMD ["start"]
