# Sendoff for CI jobs, with no window. From the top of a clone:
#   docker build -f packaging/container/Dockerfile -t sendoff .

FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/sendoff \
    && /opt/sendoff/bin/pip install --no-cache-dir -c /source/constraints.txt \
        "/source[ai,brokers,databases,fuzz,grpc,load,traces]" \
    && /opt/sendoff/bin/pip uninstall --yes PySide6-Essentials shiboken6 qtawesome qtpy

FROM python:3.13-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/sendoff /opt/sendoff
ENV PATH="/opt/sendoff/bin:$PATH"

# The build fails here if npm could not be reached, since the demo has a script.
RUN SENDOFF_HOME=/tmp/check sendoff demo --headless && rm -rf /tmp/check

# There is no ENTRYPOINT, because CI systems start a shell in the image.
WORKDIR /workspace
CMD ["sendoff", "--help"]
