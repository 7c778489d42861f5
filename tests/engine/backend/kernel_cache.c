/* The cache of compiled kernels, when it is damaged, stale, read-only, full or shared. Needs no GPU. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/backend/codegen/source.h"
#include "tests/support/check.h"

static char top[] = "/tmp/zerosieve-cache-XXXXXX", folder[64], last_path[512];
static char code[300000];

/* An image of that size, all of that byte. */
static void put(const char *key, char byte, size_t size) {
    zs_cache_write(key, (zs_kernel_image){memset(code, byte, size), size});
}

/* Its byte, 0 for a miss, and -1 for an image that was never written. */
static int get(const char *key) {
    zs_kernel_image image;
    if (!zs_cache_read(key, &image)) return 0;
    const int byte = memcmp(image.data, image.data + 1, image.size - 1) == 0 ? image.data[0] : -1;
    free(image.data);
    return byte;
}

/* Counts the files, and moves their times that far back. With a negative age it removes them. */
static int visit_files(long age) {
    DIR *listing = opendir(folder);
    int count = 0;
    for (const struct dirent *item; listing && (item = readdir(listing));) {
        struct stat about;
        if (item->d_name[0] == '.') continue;
        snprintf(last_path, sizeof last_path, "%s/%s", folder, item->d_name), count++;
        if (age < 0 || stat(last_path, &about) != 0) {
            remove(last_path);
            continue;
        }
        about.st_mtim.tv_sec -= age;
        utimensat(AT_FDCWD, last_path, (struct timespec[]){about.st_mtim, about.st_mtim}, 0);
    }
    if (listing) closedir(listing);
    return count;
}

static unsigned mode_of(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 ? about.st_mode & 0777 : 0;
}

static void check_private(void) {
    umask(0);
    CHECK(get("key") == 0, "a hit in an empty cache");
    put("key", 'a', 20);
    CHECK(get("key") == 'a' && visit_files(0) == 1, "no hit");
    CHECK(mode_of(folder) == 0700 && mode_of(last_path) == 0600, "modes %o and %o", mode_of(folder),
          mode_of(last_path));
    CHECK(chmod(last_path, 0620) == 0 && get("key") == 0, "a hit on an entry that others could write");
    put("key", 'a', 20);
    if (chown(last_path, geteuid() + 1, -1) == 0) CHECK(get("key") == 0, "a hit on another user's entry");
}

static void check_damage(void) {
    const off_t size = 24 + 3 + 20;
    for (off_t at = 0; at < 2 * size + 1; at++) {
        put("key", 'b', 20);
        CHECK(get("key") == 'b', "the entry was not replaced");
        const int file = open(last_path, O_WRONLY);
        if (at <= size)
            CHECK(pwrite(file, "\xfe", 1, at) == 1, "no entry");
        else
            CHECK(ftruncate(file, at - size - 1) == 0, "no entry");
        close(file);
        CHECK(get("key") == 0, "a hit after damage %ld", (long)at);
    }
    CHECK(unlink(last_path) == 0 && mkfifo(last_path, 0600) == 0 && get("key") == 0, "a pipe");
    CHECK(unlink(last_path) == 0 && mkdir(last_path, 0700) == 0, "no folder");
    put("key", 'b', 20);
    CHECK(get("key") == 0 && visit_files(-1) == 1, "a folder in the entry's place");
}

/* A key holds all the text that a kernel is made of, so one from another release, compiler or card never
 * matches. */
static void check_stale(void) {
    zs_kernel_file edited = zs_classify_file;
    edited.files = (const char *const[]){"more.h", "/* a later release */", NULL};
    char *keys[] = {zs_cache_key("a", &zs_classify_file, 90), zs_cache_key("a", &zs_classify_file, 80),
                    zs_cache_key("b", &zs_classify_file, 90), zs_cache_key("a", &edited, 90)};
    CHECK(strstr(keys[0], zs_nvrtc_version()), "the key does not name the compiler");
    CHECK(zs_nvrtc_load() != ZS_OK || strtol(zs_nvrtc_version(), NULL, 10) >= 11, "%s", zs_nvrtc_version());
    put(keys[0], 'c', 20);
    for (int i = 0; i < 4; i++) CHECK(get(keys[i]) == (i ? 0 : 'c'), "key %d", i), free(keys[i]);

    char stale[64];
    snprintf(stale, sizeof stale, "%s/stale", top);
    CHECK(visit_files(0) == 1 && rename(last_path, stale) == 0, "no entry");
    put("key", 'c', 20), visit_files(0);
    CHECK(rename(stale, last_path) == 0 && get("key") == 0, "a hit on another key's entry of that name");
    visit_files(-1);
}

static void check_unwritable(void) {
    put("old", 'd', 20);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before), signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    put("old", 'e', 2000), put("new", 'e', 2000);
    setrlimit(RLIMIT_FSIZE, &before);
    CHECK(get("old") == 'd' && get("new") == 0 && visit_files(0) == 1, "on a full disk");

    /* Modes do not hold the superuser back. */
    const uid_t user = geteuid(), guest = user ? user : 65534;
    if (!chown(last_path, guest, -1) && !chown(folder, guest, -1) && !chmod(top, 0711) && !seteuid(guest)) {
        chmod(folder, 0500), put("new", 'e', 20);
        CHECK(get("old") == 'd' && get("new") == 0 && visit_files(0) == 1, "in a read-only folder");
        CHECK(chmod(folder, 0700) == 0 && seteuid(user) == 0, "no way back");
    }
    visit_files(-1);
}

static void check_bound(void) {
    const char *const others[] = {"notes.kernel", "0123456789abcdef.kernel.txt",
                                  "0123456789abcdef.kernel.Ab12Cd"};
    char paths[3][128];
    for (int i = 0; i < 3; i++)
        snprintf(paths[i], sizeof *paths, "%s/%s", folder, others[i]), close(creat(paths[i], 0600));
    setenv("ZEROSIEVE_CACHE_MIB", "1", 1);
    for (char key[] = "a"; *key <= 'h'; ++*key) {
        put(key, *key, sizeof code), visit_files(1000);
        CHECK(get("a") == 'a', "the entry that is in use went before %s", key);
        CHECK((access(paths[2], F_OK) == 0) == (*key < 'e'), "a draft, after %s", key);
    }
    CHECK(get("h") && get("g") && !get("f") && visit_files(-1) == 5,
          "three entries fit, beside the two others");
}

/* They replace and remove each other's entries all the time. */
static void check_processes(void) {
    uint64_t state = test_seed();
    fflush(stdout);
    for (int child = 0; child < 4; child++, random_bits(&state)) {
        if (fork()) continue;
        int hits = 0;
        for (int i = 0; i < 200; i++) {
            const char key[] = {(char)('a' + random_below(&state, 5)), 0};
            const int byte = get(key);
            if (byte && byte != *key) _exit(1);
            if (!byte || i % 3 == 0) put(key, *key, sizeof code - (size_t)child);
            hits += byte != 0;
        }
        _exit(hits == 0);
    }
    for (int status; wait(&status) > 0;) CHECK(status == 0, "a process read a wrong image, or none");
    CHECK(visit_files(-1) <= 3, "it is too large, or a draft was left");
}

int main(void) {
    if (!mkdtemp(top)) return 1;
    snprintf(folder, sizeof folder, "%s/zerosieve", top);
    unsetenv("ZEROSIEVE_CACHE"), unsetenv("ZEROSIEVE_CACHE_MIB"), setenv("XDG_CACHE_HOME", top, 1);
    check_private();
    check_damage();
    check_stale();
    check_unwritable();
    check_bound();
    check_processes();
    setenv("ZEROSIEVE_CACHE", "", 1), put("key", 'a', 20);
    CHECK(get("key") == 0 && rmdir(folder) == 0 && rmdir(top) == 0, "something was left behind");
    return test_result();
}
