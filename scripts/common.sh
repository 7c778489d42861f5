# What the scripts share. The caller sets `root` to the project's folder.
# shellcheck shell=sh

say() { echo "zerosieve: $*" >&2; }

fail() {
    say "$@"
    exit 1
}

has_program() { command -v "$1" >/dev/null 2>&1; }

# shellcheck disable=SC2086 # CC and CFLAGS may hold several words
has_header() { echo "#include <$1>" | ${CC:-cc} ${CFLAGS:-} -E -x c - >/dev/null 2>&1; }

has_cuda() { has_program nvcc || [ -x /usr/local/cuda/bin/nvcc ]; }

# Whether the machine has what a Debian package provides. It may have come from anywhere.
has_package() {
    case $1 in
    gcc) has_program "${CC:-cc}" || has_header stddef.h ;;
    g++) has_program "${CXX:-c++}" ;;
    libc6-dev) has_header stdio.h ;;
    libpng-dev) has_header png.h ;;
    libminizip-dev) has_header minizip/zip.h ;;
    libstb-dev) has_header stb/stb_truetype.h ;;
    fonts-dejavu-core) [ -n "$(find /usr/share/fonts /usr/local/share/fonts -name DejaVuSans.ttf 2>/dev/null)" ] ;;
    libmpfr-dev) has_header mpfr.h ;;
    libunistring-dev) has_header unistr.h ;;
    libraqm-dev) has_header raqm.h ;;
    libexpat1-dev) has_header expat.h ;;
    llvm-dev) [ -e "$(llvm-config --includedir 2>/dev/null)/llvm-c/Core.h" ] ;;
    libvulkan-dev) has_header vulkan/vulkan_core.h ;;
    spirv-headers) has_header spirv/unified1/spirv.h ;;
    spirv-tools) has_program spirv-val ;;
    glslang-tools) has_program glslangValidator ;;
    mesa-vulkan-drivers) ls /usr/share/vulkan/icd.d/lvp_icd*.json >/dev/null 2>&1 ;;
    vulkan-validationlayers) [ -e /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json ] ;;
    libopenmpi-dev) has_program mpicc ;;
    openmpi-bin) has_program mpirun ;;
    libxml2-utils) has_program xmllint ;;
    gcc-aarch64-linux-gnu) has_program aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) [ -e /usr/aarch64-linux-gnu/include/stdio.h ] ;;
    qemu-user) has_program qemu-aarch64 ;;
    groff-base) has_program groff ;;
    dpkg-dev) has_program dpkg-shlibdeps ;;
    xvfb) has_program Xvfb ;;
    libsdl2-2.0-0) PATH=$PATH:/sbin ldconfig -p | grep -q libSDL2-2.0.so.0 ;;
    libsdl2-dev) has_header SDL2/SDL.h ;;
    locales) [ -e /usr/share/i18n/locales/de_DE ] ;;
    python3-venv) python3 -c 'import ensurepip, venv' 2>/dev/null ;;
    *) has_program "$1" ;;
    esac
}

# install_missing PACKAGE... installs those that the machine lacks, and says so.
install_missing() {
    missing=
    for package; do
        has_package "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    has_program apt-get ||
        fail "this system has no apt-get. Install its equivalents of these Debian packages, then try again:$missing"
    sudo=
    if [ "$(id -u)" != 0 ]; then
        has_program sudo || fail "packages are missing, and so is sudo. As root, run: apt-get update && apt-get install$missing"
        sudo=sudo
    fi
    say "installing${sudo:+ through sudo}:$missing"
    # One unreachable source fails the update, and need not stop the installation.
    $sudo apt-get -qq update || say "apt-get update failed; going on with the package lists at hand"
    # shellcheck disable=SC2086 # a word a package
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends \
        -o DPkg::Lock::Timeout=120 install $missing >/dev/null ||
        fail "the installation failed. As root, run: apt-get update && apt-get install$missing"
}

# Installs what the program needs to build, and any further packages named, in one go.
install_for_build() {
    if has_cuda; then set -- g++ "$@"; fi # nvcc's host compiler
    install_missing gcc libc6-dev make cmake libpng-dev libminizip-dev libmpfr-dev libunistring-dev \
        libraqm-dev libexpat1-dev "$@"
    # Only the text in a plot's PNG needs these, and CMake says so if they are absent.
    (install_missing libstb-dev fonts-dejavu-core) || say "going on without them"
    # Only the viewer needs SDL2's headers. They bring many packages, so a machine with no use for them is spared.
    if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] || has_package libsdl2-2.0-0; then
        (install_missing libsdl2-dev) || say "going on without the viewer"
    fi
}

# install_for_vulkan ARGUMENT... installs what it takes to build the Vulkan back end, unless those arguments for CMake
# turn it off.
install_for_vulkan() {
    choice=AUTO
    for argument; do
        case $argument in -DZS_VULKAN=*) choice=${argument#*=} ;; esac
    done
    [ "$choice" = OFF ] || (install_missing clang llvm-dev libvulkan-dev spirv-headers) || say "going on without Vulkan"
}

# install_python_packages FILE installs the requirements that it lists into the project's .venv/.
install_python_packages() {
    [ -x "$root/.venv/bin/pip" ] || python3 -m venv "$root/.venv"
    "$root/.venv/bin/pip" install --quiet --disable-pip-version-check -r "$1"
}

# A job for each core, as far as there is a GiB of free memory for each, in a container too.
job_count() {
    cat /proc/meminfo /sys/fs/cgroup/memory.max 2>/dev/null | awk -v jobs="$(nproc 2>/dev/null || echo 1)" '
        function limit(gib) { if (gib < jobs) jobs = gib < 1 ? 1 : int(gib) }
        /^MemAvailable:/ { limit($2 / 1048576) }
        /^[0-9]+$/ { limit($1 / 1073741824) }
        END { print jobs }'
}
