FROM python:3.11-slim AS build
COPY . /source
# The lock also pins the development tools, so it constrains the install and does not drive it.
RUN python -m venv /opt/agentteam \
    && /opt/agentteam/bin/pip install --no-cache-dir --constraint /source/requirements.lock /source

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 agentteam && install -d -o agentteam -m 0700 /data /data/files
COPY --from=build /opt/agentteam /opt/agentteam
ENV PATH=/opt/agentteam/bin:$PATH AGENTTEAM_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["agentteam"]
CMD ["serve", "--host", "0.0.0.0"]
