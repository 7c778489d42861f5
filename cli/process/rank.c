/* The process of zerosieve-mpi. A call of MPI that fails ends the job with MPI's own message, as is its
 * default. */
#include "cli/process.h"

#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>

#include "cli/messages.h"
#include "cli/timing.h"

enum { LONGEST_MESSAGE = 1 << 30, PATIENCE_MS = 1000 };

static zs_team team;
static int threads;
static MPI_Comm ending; /* apart from the work, whose messages a failure leaves in flight */

static int part_of(size_t left) {
    return left < LONGEST_MESSAGE ? (int)left : LONGEST_MESSAGE;
}

static bool send_bytes(int to, const void *bytes, size_t size, void *user) {
    (void)user;
    for (size_t at = 0; at < size; at += LONGEST_MESSAGE)
        if (MPI_Send((const char *)bytes + at, part_of(size - at), MPI_BYTE, to, 0, MPI_COMM_WORLD) !=
            MPI_SUCCESS)
            return false;
    return true;
}

static bool receive_bytes(int from, void *bytes, size_t size, void *user) {
    (void)user;
    for (size_t at = 0; at < size; at += LONGEST_MESSAGE) {
        MPI_Status status;
        int count = 0;
        if (MPI_Recv((char *)bytes + at, part_of(size - at), MPI_BYTE, from, 0, MPI_COMM_WORLD, &status) !=
            MPI_SUCCESS)
            return false;
        MPI_Get_count(&status, MPI_BYTE, &count);
        if (count != part_of(size - at)) return false;
    }
    return true;
}

/* Each core is shared among the ranks of the machine that may run on it. */
static int share_of_cores(MPI_Comm machine) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) CPU_ZERO(&allowed);
    int mine[CPU_SETSIZE], users[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++) mine[core] = CPU_ISSET(core, &allowed) != 0;
    MPI_Allreduce(mine, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    int most = 1;
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (mine[core] && users[core] > most) most = users[core];
    return most == 1 ? 0 : CPU_COUNT(&allowed) < most ? 1 : CPU_COUNT(&allowed) / most;
}

void process_start(int *argc, char ***argv) {
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    team = zs_default_team();
    team.send = send_bytes;
    team.receive = receive_bytes;
    MPI_Comm_rank(MPI_COMM_WORLD, &team.member);
    MPI_Comm_size(MPI_COMM_WORLD, &team.members);
    MPI_Comm_dup(MPI_COMM_WORLD, &ending);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &team.gpu);
    MPI_Comm_size(machine, &team.neighbours);
    threads = share_of_cores(machine);
    MPI_Comm_free(&machine);
    if (!team.member) return;
    keep_quiet();
    if (!freopen("/dev/null", "w", stdout)) MPI_Abort(MPI_COMM_WORLD, 1);
}

const zs_team *process_team(void) {
    return &team;
}

int process_threads(void) {
    return threads;
}

/* A mistake in the input fails on all ranks, and is then told once. A rank that fails alone ends the job,
 * since the others may be waiting for it. Worker ranks are more patient, so that rank 0 speaks first. */
int process_end(int code) {
    const int mine = code ? 4 * team.member + code : 4 * team.members;
    int first = 0, arrived = 0;
    MPI_Request all;
    MPI_Iallreduce(&mine, &first, 1, MPI_INT, MPI_MIN, ending, &all);
    const double limit = now_ms() + (team.member ? 2 : 1) * PATIENCE_MS;
    for (;;) {
        MPI_Request_get_status(all, &arrived, MPI_STATUS_IGNORE);
        if (arrived || (code && now_ms() > limit)) break;
        (void)nanosleep(&(struct timespec){0, 1000000}, NULL);
    }
    if (code && (!arrived || first == mine)) print_failure(team.member || !arrived ? team.member : -1);
    if (!arrived) MPI_Abort(MPI_COMM_WORLD, code);
    MPI_Wait(&all, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return first % 4;
}
