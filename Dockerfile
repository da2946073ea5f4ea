FROM python:3.11-slim
# Kernels are compiled for the processor that builds the image. On another kind they compile again at first start.
ENV BOUNDARYLAB_CACHE=/var/cache/boundarylab PIP_NO_CACHE_DIR=1

COPY pyproject.toml constraints.txt README.md /source/
COPY boundarylab /source/boundarylab
COPY core /source/core
COPY server /source/server
COPY static /source/static
RUN pip install -c /source/constraints.txt /source && rm -r /source
RUN useradd --system lab && install -d -o lab "$BOUNDARYLAB_CACHE"

USER lab
RUN python -m server.warmup

EXPOSE 8000
# http.client, unlike urllib, ignores http_proxy.
HEALTHCHECK --start-period=5m CMD python -c "import http.client, json; lab = http.client.HTTPConnection('127.0.0.1', 8000); lab.request('GET', '/api/health'); raise SystemExit(not json.load(lab.getresponse())['ready'])"
CMD ["boundarylab", "--host", "0.0.0.0", "--no-browser"]
