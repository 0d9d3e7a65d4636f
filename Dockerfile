FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
COPY scripts/light scripts/light
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/build.mjs && npm ci --omit=dev --workspaces=false --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
# Rendering and second opinions need a browser: --build-arg CHROMIUM=true
ARG CHROMIUM=false
RUN if [ "$CHROMIUM" = true ]; then \
      apt-get update && apt-get install -y --no-install-recommends chromium chromium-sandbox && rm -rf /var/lib/apt/lists/*; \
    fi
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN chmod +x dist/cli.js && ln -s /app/dist/cli.js /usr/local/bin/linkproof && install -d -o node -g node -m 700 /data

USER node
WORKDIR /data
ENV NODE_ENV=production LINKPROOF_DATA=/data LINKPROOF_HOST=0.0.0.0
VOLUME /data
EXPOSE 7420
ENTRYPOINT ["linkproof"]
CMD ["serve"]
