FROM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY pkg pkg
ARG VERSION=v0.0.0-dev
RUN CGO_ENABLED=0 go build -trimpath -o /prbot \
    -ldflags="-s -w -X github.com/kubectl-vzone/vzone/pkg/cmdutil.version=$VERSION" ./cmd/prbot

# For GitLab CI, whose jobs need a shell, and where prbot reads the clone with git.
FROM alpine:3 AS ci
RUN apk add --no-cache git
COPY --from=build /prbot /usr/local/bin/prbot

FROM gcr.io/distroless/static:nonroot
COPY --from=build /prbot /prbot
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/prbot"]
CMD ["serve"]
