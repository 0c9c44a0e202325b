# The Android library. See docs/apps.md.

AAR := build/sdk/ewallet.aar
ANDROID := build/android
ANDROID_ABIS := arm64-v8a armeabi-v7a x86_64
ANDROID_LIBRARIES := $(ANDROID_ABIS:%=$(ANDROID)/jni/%/libewallet.so)
ANDROID_SOURCES := $(wildcard bindings/android/src/ewallet/sdk/*.java)
ANDROID_PLATFORM := $(wildcard bindings/android/platform/*/*/*.java)
JAVAC := javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -Xlint:all,-options -Werror
JDK = $(dir $(realpath $(shell command -v javac)))..
JNI_INCLUDE = -I$(ANDROID)/include -isystem $(JDK)/include -isystem $(JDK)/include/linux
# A fixed date, so that the same files give the same archive.
JAR := jar --create --no-manifest --date=2020-01-01T00:00:00Z --file

.PHONY: sdk android test-android test-android-arm lint-java

sdk android dist: $(AAR) build/sdk/ewallet-sources.jar

# The platform's classes are only compiled against. This also writes the header for bridge.c.
$(ANDROID)/classes.jar: $(ANDROID_SOURCES) $(ANDROID_PLATFORM) bindings/android/java_constants.py \
    Include/ewallet.h | setup-android setup-python
	@rm -rf $(addprefix $(ANDROID)/,classes generated)
	$(VENV)/python bindings/android/java_constants.py Include/ewallet.h \
	  $(ANDROID)/generated/ewallet/sdk
	@$(JAVAC) --release 8 -g -parameters -d $(ANDROID)/classes -h $(ANDROID)/include \
	  $(filter %.java,$^) $(ANDROID)/generated/ewallet/sdk/*.java
	cd $(ANDROID)/classes && $(JAR) ../classes.jar $$(find ewallet -type f | LC_ALL=C sort)

# The JDK's jni.h includes stdio.h, and uses nothing of it.
$(ANDROID)/freestanding/stdio.h:
	@install -D -m 644 /dev/null $@

ANDROID_CLANG = $(firstword $(SWIFT_CLANG)) $(ANDROID_TARGET_$*) -O2 -fPIC
ANDROID_TARGET_arm64-v8a := --target=aarch64-linux-android24 -ffixed-x18
ANDROID_TARGET_armeabi-v7a := --target=armv7a-linux-androideabi24 -mthumb -mfpu=neon
ANDROID_TARGET_x86_64 := --target=x86_64-linux-android24
ANDROID_DIVISION_armeabi-v7a := /usr/lib/gcc-cross/arm-linux-gnueabi/12/libgcc.a

# The core has no floats and calls no system, so its IR for Linux serves Android too, at a fifth of
# the cost of compiling the Swift again. Without its own processor features, it takes the target's.
$(ANDROID)/arm64-v8a.a: build/firmware/aarch64-linux/libewallet.a
$(ANDROID)/armeabi-v7a.a: build/firmware/armhf-linux/libewallet.a
$(ANDROID)/arm64-v8a.a $(ANDROID)/armeabi-v7a.a: $(ANDROID)/%.a:
	@mkdir -p $(@D)
	sed -E '/^attributes /s/ "target-(cpu|features)"="[^"]*"//g' build/core/$(notdir $(<D))/core.ll | \
	  $(ANDROID_CLANG) -Xclang -fno-split-cold-code -Wno-override-module -ffunction-sections \
	  -fdata-sections -x ir -c - -o $(@:.a=.o)
	$(dir $(firstword $(SWIFT_CLANG)))llvm-ar rcD $@ $(@:.a=.o)

$(ANDROID)/x86_64.a: \
    build/$(if $(filter x86_64,$(shell uname -m)),,firmware/x86_64-linux/)libewallet.a
	install -D -m 644 $< $@

$(ANDROID_LIBRARIES): $(ANDROID)/jni/%/libewallet.so: $(ANDROID)/%.a \
    $(wildcard bindings/android/jni/*) $(ANDROID)/classes.jar $(ANDROID)/freestanding/stdio.h
	@mkdir -p $(@D)
	$(ANDROID_CLANG) $(C_FLAGS) $(JNI_INCLUDE) -ffreestanding -nostdlibinc -fno-stack-protector \
	  -isystem $(ANDROID)/freestanding -fno-unwind-tables -fno-asynchronous-unwind-tables \
	  -nostdlib -shared -fuse-ld=lld -o $@ -Wl,-soname,$(@F),--version-script,$(filter %.map,$^) \
	  -Wl,-Bsymbolic,--no-undefined,--gc-sections,--fatal-warnings,--build-id,--strip-debug \
	  -Wl,-z,max-page-size=16384,-z,common-page-size=16384 $(filter %.c,$^) \
	  -Wl,--whole-archive $< -Wl,--no-whole-archive $(ANDROID_DIVISION_$*)

$(AAR): $(ANDROID_LIBRARIES) $(addprefix bindings/android/,AndroidManifest.xml proguard.txt)
	@mkdir -p $(@D)
	@: >$(ANDROID)/R.txt
	$(JAR) $@ $(foreach name,AndroidManifest.xml proguard.txt,-C bindings/android $(name)) \
	  $(foreach name,R.txt classes.jar $(ANDROID_LIBRARIES:$(ANDROID)/%=%),-C $(ANDROID) $(name))

build/sdk/ewallet-sources.jar: $(ANDROID)/classes.jar
	@mkdir -p $(@D)
	@cp $(ANDROID_SOURCES) $(ANDROID)/generated/ewallet/sdk
	cd $(ANDROID)/generated && $(JAR) $(CURDIR)/$@ $$(find ewallet -type f | LC_ALL=C sort)

# ---- The tests, which take their files out of the AAR ----

ANDROID_RUNNERS := $(ANDROID_ABIS:%=$(ANDROID)/golden-%.elf)
ANDROID_LINUX_arm64-v8a := aarch64-linux-gnu
ANDROID_LINUX_armeabi-v7a := armv7a-linux-gnueabi
ANDROID_LINUX_x86_64 := x86_64-linux-gnu

$(ANDROID)/aar/classes.jar: $(AAR)
	@rm -rf $(@D) && mkdir $(@D)
	cd $(@D) && jar --extract --file $(CURDIR)/$< && touch $(@F)

$(ANDROID)/tests/Wallet.class: $(wildcard Tests/Bindings/Android/*.java) \
    $(ANDROID)/aar/classes.jar | setup-android-test
	@$(JAVAC) -Xlint:-path -cp $(ANDROID)/aar/classes.jar:/usr/share/java/junit4.jar -d $(@D) \
	  $(filter %.java,$^) $(ANDROID_PLATFORM)

# Each is a Linux program that loads Android's library.
$(ANDROID_RUNNERS): $(ANDROID)/golden-%.elf: Tests/Golden/runner.c $(GOLDEN_SCRIPT) \
    Tests/Firmware/linux.c build/firmware/tables.h $(ANDROID)/aar/classes.jar \
    | setup-android-test setup-cross
	$(firstword $(SWIFT_CLANG)) --target=$(ANDROID_LINUX_$*) $(C_FLAGS) -O1 -fuse-ld=lld -o $@ \
	  $(filter %.c,$^) $(ANDROID)/aar/jni/$*/libewallet.so

test-python test-android: $(ANDROID_RUNNERS) $(ANDROID)/tests/Wallet.class \
  build/firmware/host/golden.elf

test-android: build/ew python | setup-python setup-demo
	$(VENV)/pytest Tests/Bindings/Android

test-android-arm: $(ANDROID)/tests/Wallet.class python | setup-cross
	Tests/Bindings/Android/emulated-jvm.sh arm64-v8a arm64 qemu-aarch64
	Tests/Bindings/Android/emulated-jvm.sh armeabi-v7a armel qemu-arm

lint: lint-java

lint-java: | setup-lint
	checkstyle -c bindings/android/checkstyle.xml \
	  $$(find bindings/android Tests/Bindings/Android -name '*.java')

lint-c: C_FLAGS += $(JNI_INCLUDE)
lint-c: $(ANDROID)/classes.jar
