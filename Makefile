# One entry point over Cargo and Maven. docs/development.md describes the targets.
# Every path here is relative, so that the checkout may lie in a folder whose name has spaces.

PROFILE ?= release
TEST_PROFILE ?= dev
PORTABLE ?= $(if $(filter dev,$(PROFILE)),no,yes)
MODEL ?= HuggingFaceTB/SmolLM2-135M-Instruct
BITS ?= 16
export PROMPT ?= Why is the sky blue?
HF_ENDPOINT ?= https://huggingface.co

export PATH := $(or $(CARGO_HOME),$(HOME)/.cargo)/bin:$(PATH)
export CARGO_TARGET_DIR := target

cargo-folder = $(if $(filter dev,$1),debug,$1)
java-sources = $(shell find $1 -name '*.java' -o -type d)

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
CARGO_OUT := target/$(call cargo-folder,$(PROFILE))
COMPILER := dist/bin/sassafras
RUNTIME := dist/lib/sassafras-runtime.jar
ROOTBEER := dist/lib/sassafras-rootbeer.jar
GENERATED := build/generated/java-api
NATIVE := dev/sassafras/native/linux-x86_64
NVIDIA := build/nvidia/nvidia/cu13/bin
# The Rust tests that need a GPU are the only ones that are marked as ignored.
HAS_GPU = $(shell nvidia-smi --list-gpus 2>/dev/null | grep '^GPU')
BENCHMARK_JARS := build/benchmark-jars/*
CUDA_SOURCES := $(shell find benchmarks/src/main/cuda -name '*.cu*')
PACKAGES := dist/packages
ARCHIVE := sassafras-$(VERSION)-linux-x86_64

PUBLISH := mvn --batch-mode --no-transfer-progress --activate-profiles publish -DskipTests -Dmaven.test.skip \
	-Dcargo.folder=$(call cargo-folder,$(PROFILE)) --projects '!device-runtime,!tests,!examples,!benchmarks,!integrations/tests'
INTEGRATION_TESTS := mvn --batch-mode --no-transfer-progress verify --projects integrations/tests --also-make \
	-Dcargo.folder=$(call cargo-folder,$(PROFILE)) -Dsurefire.failIfNoSpecifiedTests=false

SHORT_RUN := -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC
JAVAC := javac $(SHORT_RUN) --release 17 -g -encoding UTF-8
JAR := jar $(SHORT_RUN) --date 2026-01-01T00:00:00Z $(if $(filter dev,$(PROFILE)),--no-compress)

.PHONY: dist demo chat bench gpu-bundle generator test lint format clean cargo-build tools-build tools-jars tools-test
.PHONY: install packages test-packages test-integrations test-libraries bench-spark tools-portable
.DELETE_ON_ERROR:

dist: $(COMPILER) $(RUNTIME) dist/lib/sassafras.jar $(ROOTBEER)

install: tools-jars cargo-build
	$(PUBLISH) install

packages: tools-jars dist
	rm -rf $(PACKAGES)
	$(PUBLISH) deploy -Dmaven.install.skip -DaltDeploymentRepository=packages::file:$(PACKAGES)/repository
	tar --create --gzip --file $(PACKAGES)/$(ARCHIVE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--mtime=2026-01-01T00:00:00Z --transform 's|^|$(ARCHIVE)/|' LICENSE --directory dist bin lib

demo: build/examples.jar
	java -cp $<:$(RUNTIME) dev.sassafras.examples.pathtracer.PathTracer build/path-tracer.png

chat: build/examples.jar $(addprefix build/models/$(MODEL)/,config.json tokenizer.json model.safetensors)
	java -cp $<:$(RUNTIME) dev.sassafras.examples.llama.Chat build/models/$(MODEL) $(BITS) "$$PROMPT"

build/models/%:
	curl --fail --location --progress-bar --create-dirs --output $@.partial $(HF_ENDPOINT)/$(*D)/resolve/main/$(*F)
	@mv $@.partial $@

bench: build/benchmarks.jar
	java -cp '$<:$(RUNTIME):$(ROOTBEER):$(BENCHMARK_JARS)' dev.sassafras.benchmarks.Suite \
		--twins benchmarks/src/main/cuda $(ARGS)

bench-spark: tools-jars cargo-build
	$(INTEGRATION_TESTS) --quiet -Dtest=SparkBenchmark

gpu-bundle: $(COMPILER) $(RUNTIME) build/classes/examples build/classes/benchmarks build/classes/tests
	scripts/gpu-bundle

generator: $(COMPILER) $(RUNTIME) build/classes/tests

test: lint
	cargo build --locked --profile $(TEST_PROFILE) --workspace
	cargo test --locked --profile $(TEST_PROFILE) --workspace $(if $(HAS_GPU),-- --include-ignored)
	mvn --batch-mode --no-transfer-progress verify -Dcargo.folder=$(call cargo-folder,$(TEST_PROFILE)) \
		-Dsassafras.test.newerJdk="$$(scripts/newest-jdk)"
	scripts/check-ptx target/$(call cargo-folder,$(TEST_PROFILE))/sassafras $(NVIDIA)/ptxas \
		*/target/kernels.jar tests/target/cases/*/kernels.jar

test-integrations: tools-jars cargo-build
	$(INTEGRATION_TESTS) -Dtest='*PluginTest' -Dsassafras.test.thorough=true \
		-Dsassafras.test.newerJdk="$$(scripts/newest-jdk)"
	$(INTEGRATION_TESTS) -Dtest=GradlePluginTest,SparkTest \
		-Dsassafras.test.gradle=8.11.1 -Dsassafras.test.spark=4.3.0

test-libraries: tools-jars cargo-build
	mvn --batch-mode --no-transfer-progress verify --projects tests --also-make -Dcargo.folder=$(call cargo-folder,$(PROFILE)) \
		-Dsurefire.failIfNoSpecifiedTests=false -Dtest=LibrariesTest -Dsassafras.test.libraries='$(or $(PROGRAMS),.*)'

test-packages: tools-jars
	scripts/check-packages PROFILE=$(PROFILE)

lint: tools-test $(GENERATED)
	cargo fmt --all --check
	scripts/format-java --check
	clang-format-22 --dry-run --Werror $(CUDA_SOURCES)
	shellcheck .ci/run $(filter-out %.xml %.c,$(wildcard scripts/*))
	mvn --batch-mode --quiet test-compile
	mkdir -p build/twins
	$(NVIDIA)/nvcc --ptx --Werror all-warnings --output-directory build/twins $(filter %.cu,$(CUDA_SOURCES))
	cargo clippy --locked --workspace --all-targets -- -D warnings

format: tools-test
	cargo fmt --all
	scripts/format-java
	clang-format-22 -i $(CUDA_SOURCES)

clean:
	rm -rf build dist target */target integrations/*/target

tools-build tools-jars tools-test tools-portable: tools-%:
	@scripts/install-tools $*

ifeq ($(PORTABLE),yes)
cargo-build: tools-portable $(GENERATED)
	cargo rustc --profile $(PROFILE) --package jni-bridge --lib -- -C "linker=$$PWD/scripts/portable-linker"
	cargo rustc --profile $(PROFILE) --package cli --bin sassafras -- -C "linker=$$PWD/scripts/portable-linker"
	scripts/check-portable $(CARGO_OUT)/libsassafras.so $(CARGO_OUT)/sassafras
else
cargo-build: tools-build $(GENERATED)
	cargo build --profile $(PROFILE) --package cli --package jni-bridge
endif

$(GENERATED): $(wildcard java-mirror/src/* kernel-image/src/* class-file/src/*.rs) \
		jni-bridge/src/grid.rs jni-bridge/src/info.rs | tools-build
	@rm -rf $@ $@.partial
	cargo run --quiet --package java-mirror -- $@.partial
	@mv $@.partial $@

# Cargo alone knows when its outputs are stale. Each copy keeps its date until its bytes change, with the profile too.
$(COMPILER): cargo-build
	@cmp -s $(CARGO_OUT)/sassafras $@ || install -D $(CARGO_OUT)/sassafras $@

build/library/$(NATIVE)/libsassafras.so: cargo-build
	@cmp -s $(CARGO_OUT)/libsassafras.so $@ || install -D -m 644 $(CARGO_OUT)/libsassafras.so $@

build/compiler/$(NATIVE)/sassafras: $(COMPILER)
	@mkdir -p $(@D) && ln -f $< $@

build/manifest: Cargo.toml
	@mkdir -p $(@D)
	@printf 'Automatic-Module-Name: dev.sassafras\nImplementation-Version: $(VERSION)\n' >$@

$(RUNTIME): build/manifest build/classes/java-api build/library/$(NATIVE)/libsassafras.so
	@mkdir -p $(@D)
	$(JAR) --create --file $@ --manifest $< -C build/classes/java-api . -C build/library .

dist/lib/sassafras.jar: $(RUNTIME) build/compiler/$(NATIVE)/sassafras
	cp $< $@
	$(JAR) --update --file $@ -C build/compiler $(NATIVE)/sassafras

$(ROOTBEER): build/classes/rootbeer
	@mkdir -p $(@D)
	@printf 'Automatic-Module-Name: dev.sassafras.rootbeer\n' >build/rootbeer-manifest
	$(JAR) --create --file $@ --manifest build/rootbeer-manifest -C $< .

# Plain javac, since starting Maven would take longer than the rest of an incremental build.
# A source folder is a prerequisite too, so that a deleted file's classes go with it.
define compile-java
	@rm -rf $@ $@.partial
	@echo javac $@
	@$(JAVAC) -cp 'build/classes/java-api:build/classes/rootbeer:$1' -d $@.partial $(filter %.java,$^) $2
	@mv $@.partial $@
endef

build/classes/java-api: $(call java-sources,java-api/src/main) $(GENERATED) | tools-build
	$(call compile-java,,$$(find $(GENERATED) -name '*.java'))

build/classes/rootbeer: $(call java-sources,integrations/rootbeer/src/main) build/classes/java-api
	$(compile-java)

build/classes/examples: $(call java-sources,examples/src/main) build/classes/java-api
	$(compile-java)

build/classes/benchmarks: $(call java-sources,benchmarks/src/main/java) $(call java-sources,examples/src/main) \
		build/classes/rootbeer build/benchmark-jars
	$(call compile-java,$(BENCHMARK_JARS))

build/benchmark-jars: tests/libraries/pom.xml pom.xml | tools-jars
	@rm -rf $@
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -Dmdep.stripVersion -DoutputDirectory=$(CURDIR)/$@ \
		-DincludeArtifactIds=jackson-databind,jackson-core,jackson-annotations,jts-core

build/classes/tests: $(call java-sources,tests/src) build/classes/rootbeer | tools-jars
	@scripts/fetch-jars
	$(call compile-java,build/tools/junit-platform-console-standalone.jar)

build/benchmarks.jar: COMPILE_OPTIONS := --class-path '$(BENCHMARK_JARS)'
build/examples.jar build/benchmarks.jar: build/%.jar: build/classes/% $(COMPILER) $(RUNTIME) $(ROOTBEER)
	$(COMPILER) compile $< -o $@ $(COMPILE_OPTIONS)
