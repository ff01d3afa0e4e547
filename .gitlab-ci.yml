workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_TAG

include:
  - local: templates/verify.yml

stages: [test, publish]

.node:
  stage: test
  image: node:20
  interruptible: true
  variables:
    npm_config_cache: $CI_PROJECT_DIR/.npm
  cache:
    key:
      files: [package-lock.json]
    paths: [.npm/]

lint:
  extends: .node
  script:
    - npm ci --ignore-scripts
    - npm run lint
    - npm run typecheck

build:
  extends: .node
  script:
    - npm ci
  artifacts:
    expire_in: 30 days
    paths: [dist/bundle/]

test:
  extends: .node
  script:
    - .ci/run
  artifacts:
    when: always
    expire_in: 30 days
    reports:
      junit: junit/*.xml

# Whatever is in this image can record an approval, so only a protected branch or tag publishes it.
# Set the variable BASE_IMAGE to build on another base.
publish-image:
  stage: publish
  image: quay.io/buildah/stable
  needs: [lint, build, test]
  rules:
    - if: $CI_REGISTRY_IMAGE && $CI_COMMIT_REF_PROTECTED == "true" && $CI_PIPELINE_SOURCE == "push"
  variables:
    STORAGE_DRIVER: vfs
    BUILDAH_FORMAT: docker
    BUILDAH_ISOLATION: chroot
  script:
    - image="$CI_REGISTRY_IMAGE/flow:${CI_COMMIT_TAG:-$CI_COMMIT_SHORT_SHA}"
    - echo "$CI_REGISTRY_PASSWORD" | buildah login --username "$CI_REGISTRY_USER" --password-stdin "$CI_REGISTRY"
    - buildah build --file docker/Dockerfile --build-arg BASE_IMAGE --tag "$image" .
    - buildah push --digestfile digest "$image"
    - echo "To use it, run permit catalog install --image $CI_REGISTRY_IMAGE/flow@$(cat digest)"
