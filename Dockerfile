FROM python:3.11-slim AS build
RUN python -m venv /opt/accordant
COPY requirements.txt /source/
RUN /opt/accordant/bin/pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
# --build-arg EXTRAS="[embeddings]" adds the optional libraries.
ARG EXTRAS=""
RUN /opt/accordant/bin/pip install --no-cache-dir "/source${EXTRAS}"

FROM python:3.11-slim
COPY --from=build /opt/accordant /opt/accordant
RUN useradd --create-home --home-dir /data accordant
USER accordant
WORKDIR /data
ENV PATH=/opt/accordant/bin:$PATH ACCORDANT_HOME=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["accordant", "web", "--host", "0.0.0.0"]
