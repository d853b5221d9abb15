FROM python:3.11-slim AS build
RUN python -m venv /opt/accordant
COPY requirements.txt /source/
RUN /opt/accordant/bin/pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
# --build-arg EXTRAS="[embeddings]" adds optional libraries. Single sign-on is always there.
ARG EXTRAS=""
RUN /opt/accordant/bin/pip install --no-cache-dir "/source[sso]" \
    && if [ -n "$EXTRAS" ]; then /opt/accordant/bin/pip install --no-cache-dir "/source${EXTRAS}"; fi

FROM python:3.11-slim
COPY --from=build /opt/accordant /opt/accordant
# Newer Debians close a home to others, and a command run with --user must enter it. Its files stay private.
RUN useradd --create-home --home-dir /data accordant && chmod 755 /data
USER accordant
WORKDIR /data
ENV PATH=/opt/accordant/bin:$PATH ACCORDANT_HOME=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["accordant", "web", "--host", "0.0.0.0"]
