FROM python:3.13-slim AS build
WORKDIR /src

# The dependencies first, so that a change of code reuses this layer.
# py-rattler only downloads a private Redis, which the image never runs.
COPY requirements/run.txt requirements/build.txt requirements/
RUN python -m venv /opt/tgbot \
    && /opt/tgbot/bin/pip install --require-hashes -r requirements/run.txt \
    && /opt/tgbot/bin/pip uninstall --yes py-rattler \
    && python -m venv /opt/builder \
    && /opt/builder/bin/pip install --require-hashes -r requirements/build.txt

COPY . .
RUN /opt/builder/bin/hatchling build --target wheel \
    && /opt/tgbot/bin/pip install --no-deps dist/*.whl \
    && /opt/tgbot/bin/pip uninstall --yes pip \
    && cp deploy/healthcheck.py /opt/tgbot/

FROM python:3.13-slim
COPY --from=build /opt/tgbot /opt/tgbot
# A new volume takes its owner from here.
RUN install -d -o 10001 -g 10001 -m 700 /backups
ENV PATH=/opt/tgbot/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TGBOT_PRIVATE_REDIS=no \
    TGBOT_LISTEN=0.0.0.0:8080 \
    TGBOT_LOG_FORMAT=json
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "/opt/tgbot/healthcheck.py"]
ENTRYPOINT ["tgbot"]
CMD ["run"]
