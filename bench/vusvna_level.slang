// One level of the quartic's subdivision in vusvna's arithmetic, for vusvna_peer.py. Each entry point takes one
// way of writing the quartic: as in demos/scenes, or summed axis by axis so that children share partial sums.
import vusvna;

typealias Form = AA<3>;

// A cell has its coordinates in x, y and z, of which the first two share a word.
StructuredBuffer<uint2> parents;
RWStructuredBuffer<uint2> children;
RWStructuredBuffer<Atomic<uint>> child_count;
uniform uint parent_count;
uniform float side; // of a child

// The lower or upper half of a parent along an axis. At these levels both ends are floats.
Form half_of(int axis, uint index, uint upper) {
    const float i = float(2 * index + upper);
    return Form::variable(axis, Interval(i * side - 5.0, (i + 1.0) * side - 5.0));
}

Form of_one_axis(Form x) {
    return sqr(x - 2.0) * sqr(x + 2.0);
}

void subdivide<let REGROUPED : bool>(uint thread) {
    const bool working = thread < parent_count;
    const uint2 parent = parents[working ? thread : 0];
    const uint3 index = uint3(parent.x & 0xffff, parent.x >> 16, parent.y);
    Form at[3][2], square[3][2], own[3][2];
    [ForceUnroll] for (int i = 0; i < 6; i++) {
        const Form x = at[i / 2][i % 2] = half_of(i / 2, index[i / 2], i % 2);
        square[i / 2][i % 2] = sqr(x);
        own[i / 2][i % 2] = REGROUPED ? of_one_axis(x) - 10.0 * sqr(x) : of_one_axis(x);
    }
    uint mask = 0;
    [ForceUnroll] for (int c = 0; c < 8; c++) {
        const int i = c & 1, j = c >> 1 & 1, k = c >> 2;
        const Form xx = square[0][i], yy = square[1][j], zz = square[2][k];
        const Form product = 6.0 * at[0][i] * at[1][j] * at[2][k];
        const Form f = REGROUPED
            ? (own[0][i] + 22.0 + own[1][j] + xx * yy) + (own[2][k] + xx * zz) + yy * zz + product
            : own[0][i] + own[1][j] + own[2][k] + xx * yy + xx * zz + yy * zz + product - 10.0 * (xx + yy + zz) + 22.0;
        if (working && possibly_zero(f)) mask |= 1u << c;
    }
    // One atomic addition reserves the places of a whole wave.
    const uint all = WaveActiveSum(countbits(mask));
    uint start = 0;
    if (WaveIsFirstLane()) start = child_count[0].add(all);
    uint place = WaveReadLaneFirst(start) + WavePrefixSum(countbits(mask));
    [ForceUnroll] for (uint c = 0; c < 8; c++)
        if ((mask >> c & 1) != 0) children[place++] = 2 * parent + uint2((c & 1) | (c & 2) << 15, c >> 2);
}

// The threads form rows of 65,536, since a device may limit the workgroups along an axis.
[shader("compute")] [numthreads(128, 1, 1)] void written(uint2 id : SV_DispatchThreadID) {
    subdivide<false>(id.y << 16 | id.x);
}

[shader("compute")] [numthreads(128, 1, 1)] void regrouped(uint2 id : SV_DispatchThreadID) {
    subdivide<true>(id.y << 16 | id.x);
}
