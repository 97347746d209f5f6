# Build from the repository's root: docker build -f docker/Dockerfile -t itembank .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/itembank && /opt/itembank/bin/pip install --no-cache-dir "/source[postgres,s3]"

FROM python:3.11-slim-bookworm
# LibreOffice draws slides. The fonts have the metrics of Calibri, Cambria, Arial and Times.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libreoffice-impress libreoffice-math \
        fonts-crosextra-caladea fonts-crosextra-carlito fonts-dejavu-core fonts-liberation \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home itembank \
    && install -d -o itembank -g itembank -m 700 /data
COPY --from=build /opt/itembank /opt/itembank
ENV PATH=/opt/itembank/bin:$PATH ITEMBANK_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["itembank"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
