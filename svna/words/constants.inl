/* Written by scripts/svna_word_constants.py; do not edit.
 * Each constant is within u^2 of its value, and log_two_rest is the second and third word of log 2. The odd
 * numbers start at 3. */
#undef SVNA_INVERSE_FACTORIALS
#undef SVNA_INVERSE_ODD_NUMBERS
#undef SVNA_INVERSE_HALF_PI_LIMBS

#if SVNA_BITS == 32

enum { SW(exp_terms) = 13, SW(exp_units) = 16 };   /* proven: 14.884 */
enum { SW(log_terms) = 8, SW(log_units) = 28 };    /* proven: 24.695 */
enum { SW(sine_terms) = 18, SW(sine_units) = 24 }; /* proven: 21.477 */

SVNA_INLINE SW(real) SW(pi)(void) {
    return SW(words)(0x1.921fb6p1f, -0x1.777a5cp-24f);
}

SVNA_INLINE SW(real) SW(log_two)(void) {
    return SW(words)(0x1.62e43p-1f, -0x1.05c61p-29f);
}

SVNA_INLINE SW(real) SW(log_ten)(void) {
    return SW(words)(0x1.26bb1cp1f, -0x1.12aabap-25f);
}

SVNA_INLINE SW(real) SW(log_two_rest)(void) {
    return SW(words)(-0x1.05c61p-29f, -0x1.950d88p-54f);
}

#define SVNA_INVERSE_FACTORIALS                                                                              \
    {                                                                                                        \
        {0x1p0f, 0}, {0x1p0f, 0}, {0x1p-1f, 0}, {0x1.555556p-3f, -0x1.555556p-28f},                          \
            {0x1.555556p-5f, -0x1.555556p-30f}, {0x1.111112p-7f, -0x1.dddddep-32f},                          \
            {0x1.6c16c2p-10f, -0x1.27d27ep-35f}, {0x1.a01a02p-13f, -0x1.7f97fap-39f},                        \
            {0x1.a01a02p-16f, -0x1.7f97fap-42f}, {0x1.71de3ap-19f, 0x1.55b1ccp-45f},                         \
            {0x1.27e4fcp-22f, -0x1.10ec14p-47f}, {0x1.ae6456p-26f, 0x1.fd5138p-52f},                         \
            {0x1.1eed8ep-29f, 0x1.ff1b12p-54f}, {0x1.612462p-33f, -0x1.8af25ep-58f},                         \
            {0x1.93974ap-37f, 0x1.180f94p-62f}, {0x1.ae7f3ep-41f, 0x1.ccee08p-67f},                          \
            {0x1.ae7f3ep-45f, 0x1.ccee08p-71f}, {                                                            \
            0x1.952c78p-49f, -0x1.f9ea56p-74f                                                                \
        }                                                                                                    \
    }
#define SVNA_INVERSE_ODD_NUMBERS                                                                             \
    {                                                                                                        \
        {0x1.555556p-2f, -0x1.555556p-27f}, {0x1.99999ap-3f, -0x1.99999ap-29f},                              \
            {0x1.24924ap-3f, -0x1.b6db6ep-28f}, {0x1.c71c72p-4f, -0x1.c71c72p-31f},                          \
            {0x1.745d18p-4f, -0x1.745d18p-29f}, {0x1.3b13b2p-4f, -0x1.89d89ep-29f},                          \
            {0x1.111112p-4f, -0x1.dddddep-29f}, {                                                            \
            0x1.e1e1e2p-5f, -0x1.e1e1e2p-33f                                                                 \
        }                                                                                                    \
    }
#define SVNA_INVERSE_HALF_PI_LIMBS                                                                           \
    {                                                                                                        \
        0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu,           \
            0xdebbc561u, 0xb7246e3au                                                                         \
    }

#else

enum { SW(exp_terms) = 23, SW(exp_units) = 16 };   /* proven: 14.962 */
enum { SW(log_terms) = 20, SW(log_units) = 28 };   /* proven: 24.505 */
enum { SW(sine_terms) = 30, SW(sine_units) = 24 }; /* proven: 21.294 */

SVNA_INLINE SW(real) SW(pi)(void) {
    return SW(words)(0x1.921fb54442d18p1, 0x1.1a62633145c07p-53);
}

SVNA_INLINE SW(real) SW(log_two)(void) {
    return SW(words)(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
}

SVNA_INLINE SW(real) SW(log_ten)(void) {
    return SW(words)(0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53);
}

SVNA_INLINE SW(real) SW(log_two_rest)(void) {
    return SW(words)(0x1.abc9e3b39803fp-56, 0x1.7b57a079a1934p-111);
}

#define SVNA_INVERSE_FACTORIALS                                                                              \
    {                                                                                                        \
        {0x1p0, 0}, {0x1p0, 0}, {0x1p-1, 0}, {0x1.5555555555555p-3, 0x1.5555555555555p-57},                  \
            {0x1.5555555555555p-5, 0x1.5555555555555p-59}, {0x1.1111111111111p-7, 0x1.1111111111111p-63},    \
            {0x1.6c16c16c16c17p-10, -0x1.f49f49f49f49fp-65}, {0x1.a01a01a01a01ap-13, 0x1.a01a01a01a01ap-73}, \
            {0x1.a01a01a01a01ap-16, 0x1.a01a01a01a01ap-76}, {0x1.71de3a556c734p-19, -0x1.c154f8ddc6cp-73},   \
            {0x1.27e4fb7789f5cp-22, 0x1.cbbc05b4fa99ap-76}, {0x1.ae64567f544e4p-26, -0x1.c062e06d1f209p-80}, \
            {0x1.1eed8eff8d898p-29, -0x1.2aec959e14c06p-83}, {0x1.6124613a86d09p-33, 0x1.f28e0cc748ebep-87}, \
            {0x1.93974a8c07c9dp-37, 0x1.05d6f8a2efd1fp-92}, {0x1.ae7f3e733b81fp-41, 0x1.1d8656b0ee8cbp-97},  \
            {0x1.ae7f3e733b81fp-45, 0x1.1d8656b0ee8cbp-101},                                                 \
            {0x1.952c77030ad4ap-49, 0x1.ac981465ddc6cp-103},                                                 \
            {0x1.6827863b97d97p-53, 0x1.eec01221a8b0bp-107},                                                 \
            {0x1.2f49b46814157p-57, 0x1.2650f61dbdcb4p-112},                                                 \
            {0x1.e542ba4020225p-62, 0x1.ea72b4afe3c2fp-120},                                                 \
            {0x1.71b8ef6dcf572p-66, -0x1.d043ae40c4647p-120},                                                \
            {0x1.0ce396db7f853p-70, -0x1.aebcdbd20331cp-124},                                                \
            {0x1.761b41316381ap-75, -0x1.3423c7d91404fp-130},                                                \
            {0x1.f2cf01972f578p-80, -0x1.9ada5fcc1ab14p-135},                                                \
            {0x1.3f3ccdd165fa9p-84, -0x1.58ddadf344487p-139},                                                \
            {0x1.88e85fc6a4e5ap-89, -0x1.71c37ebd1654p-143},                                                 \
            {0x1.d1ab1c2dccea3p-94, 0x1.054d0c78aea14p-149},                                                 \
            {0x1.0a18a2635085dp-98, 0x1.b9e2e28e1aa54p-153}, {                                               \
            0x1.259f98b4358adp-103, 0x1.eaf8c39dd9bc5p-157                                                   \
        }                                                                                                    \
    }
#define SVNA_INVERSE_ODD_NUMBERS                                                                             \
    {                                                                                                        \
        {0x1.5555555555555p-2, 0x1.5555555555555p-56}, {0x1.999999999999ap-3, -0x1.999999999999ap-57},       \
            {0x1.2492492492492p-3, 0x1.2492492492492p-57}, {0x1.c71c71c71c71cp-4, 0x1.c71c71c71c71cp-58},    \
            {0x1.745d1745d1746p-4, -0x1.745d1745d1746p-59}, {0x1.3b13b13b13b14p-4, -0x1.3b13b13b13b14p-58},  \
            {0x1.1111111111111p-4, 0x1.1111111111111p-60}, {0x1.e1e1e1e1e1e1ep-5, 0x1.e1e1e1e1e1e1ep-61},    \
            {0x1.af286bca1af28p-5, 0x1.af286bca1af28p-59}, {0x1.8618618618618p-5, 0x1.8618618618618p-59},    \
            {0x1.642c8590b2164p-5, 0x1.642c8590b2164p-60}, {0x1.47ae147ae147bp-5, -0x1.eb851eb851eb8p-61},   \
            {0x1.2f684bda12f68p-5, 0x1.2f684bda12f68p-59}, {0x1.1a7b9611a7b96p-5, 0x1.1a7b9611a7b96p-61},    \
            {0x1.0842108421084p-5, 0x1.0842108421084p-60}, {0x1.f07c1f07c1f08p-6, -0x1.f07c1f07c1f08p-61},   \
            {0x1.d41d41d41d41dp-6, 0x1.075075075075p-60}, {0x1.bacf914c1badp-6, -0x1.bacf914c1badp-60},      \
            {0x1.a41a41a41a41ap-6, 0x1.069069069069p-60}, {                                                  \
            0x1.8f9c18f9c18fap-6, -0x1.f3831f3831f38p-61                                                     \
        }                                                                                                    \
    }
#define SVNA_INVERSE_HALF_PI_LIMBS                                                                           \
    {                                                                                                        \
        0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu,           \
            0xdebbc561u, 0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu, 0xb129a73eu,       \
            0xe88235f5u, 0x2ebb4484u, 0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu,       \
            0xbdf9283bu, 0x1ff897ffu, 0xde05980fu, 0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u,       \
            0x4f463f66u, 0x9e5fea2du, 0x7527bac7u, 0xebe5f17bu, 0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u,       \
            0x1f8d5d08u, 0x56033046u, 0xfc7b6babu, 0xf0cfbc20u                                               \
    }

#endif
