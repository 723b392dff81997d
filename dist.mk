PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: dist dist-licences

dist: dist-licences ## an archive for each platform, in dist/, with the licences of everything inside the program
	for platform in $(PLATFORMS); do \
		name=geosweep-$${platform%/*}-$${platform#*/}; \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(BUILD) -trimpath -ldflags=-s -o dist/$$name/ ./cmd/geosweep && \
		cp -R README.md CHANGELOG.md LICENSE docs dist/licences dist/$$name && \
		tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit 1; \
	done
	rm -r dist/licences

# Modules keep the terms of their third parties and fonts in subfolders. ftl.txt is the FreeType licence.
LICENCE_FILES = -type f ! -path '*/testdata/*' ! -name '*.go' \( -iname '*licen[cs]e*' -o -iname 'copying*' \
	-o -iname 'notice*' -o -name PATENTS -o -name ftl.txt \)
MODULE_FORMAT = {{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}

# Each platform links modules of its own, and every program holds Go's runtime.
dist-licences:
	rm -rf dist
	mkdir -p dist/licences/go
	install -m 644 "$$($(GO) env GOROOT)/LICENSE" dist/licences/go
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} CGO_ENABLED=0 \
			$(GO) list -deps -f '$(MODULE_FORMAT)' ./cmd/geosweep || exit 1; \
	done >dist/modules
	sort -u dist/modules | while read -r module dir; do \
		(cd "$$dir" && find . $(LICENCE_FILES)) | while read -r file; do \
			mkdir -p "dist/licences/$$module/$${file%/*}" && \
			install -m 644 "$$dir/$$file" "dist/licences/$$module/$$file" || exit 1; \
		done || exit 1; \
		test -d "dist/licences/$$module" || { echo "$$module has no licence file" >&2; exit 1; }; \
	done
	rm dist/modules
