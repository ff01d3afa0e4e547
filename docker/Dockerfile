# The image of a flow's job, with Permit Gate's steps in it. Build it from the package's root:
#   docker build -f docker/Dockerfile -t permit-gate-flow .
# The default base is GitLab's own for flows. Another needs Node 20.19, git and curl, and srt to be sandboxed.
ARG BASE_IMAGE=registry.gitlab.com/gitlab-org/duo-workflow/default-docker-image/workflow-generic-image:v0.0.12
FROM ${BASE_IMAGE}

# The flows look for this path before they fall back on the branch permit/executor.
COPY dist/bundle/steps.mjs /opt/permit-gate/steps.mjs

# An unfit base fails here, and not in somebody's session.
RUN git --version && curl --version && node /opt/permit-gate/steps.mjs --help
