"""The binding's structs, constants and prototypes, against what a C compiler makes of the headers."""

import ctypes
import re
from pathlib import Path

from manual import shell
from package import zs
from program import ProgramTest, main

STRUCTS = {
    name: kind
    for name, kind in vars(zs._structs).items()
    if name.startswith("zs_") and issubclass(kind, ctypes.Structure)
}
HEADERS = "".join(path.read_text() for path in Path(zs.get_include(), "zerosieve").glob("*.h"))
LETTERS = {"size_t": "s", "uint64_t": "u", "double": "d", "zs_function": "p"}


def struct_checks(name, kind):
    is_options = issubclass(kind, zs._structs.OptionStruct)
    if is_options:
        yield f"sizeof({name}) == {ctypes.sizeof(kind)}"
    for field, field_type in kind._fields_:
        place = getattr(kind, field)
        yield f"offsetof({name}, {field}) == {place.offset} && sizeof((({name} *)0)->{field}) == {place.size}"
        is_double = int(field_type is ctypes.c_double)
        yield f"_Generic((({name} *)0)->{field}, double: 1, default: 0) == {is_double}"
        # Structs within a struct have padding, whose bytes are anything.
        if is_options and not hasattr(getattr(field_type, "_type_", field_type), "_fields_"):
            default = "".join(f"\\x{byte:02x}" for byte in bytes(kind())[place.offset :][: place.size])
            made = f"(char *)({name}[]){{zs_default_{name[3:]}()}} + {place.offset}"
            yield f'memcmp({made}, "{default}", {place.size}) == 0'


def letter_of(parameter):
    if re.fullmatch(r"const char \*\w+", parameter):
        return "t"
    return "p" if re.search(r"[*[]", parameter) else LETTERS.get(parameter.split()[0], "i")


class Abi(ProgramTest):
    def test_structs_and_constants(self):
        checks = [check for name, kind in STRUCTS.items() for check in struct_checks(name, kind)]
        checks += [
            f"{name} == {value}" for name, value in vars(zs._structs).items() if name.startswith("ZS_")
        ]
        for prefix, words in zs._structs.WORDS.items():
            checks += [f"ZS_{prefix}_{word.upper()} == {index}" for index, word in enumerate(words)]
        units = ("MILLIMETRE", "MICRON", "CENTIMETRE", "METRE", "INCH", "FOOT")
        checks += [f"ZS_UNITS_{unit} == {index}" for index, unit in enumerate(units)]
        methods = ("AUTO", "V_CYCLES", "FULL_MULTIGRID", "CONJUGATE_GRADIENTS")
        checks += [f"ZS_SOLVE_{method} == {index}" for index, method in enumerate(methods)]
        checks.append(f"sizeof(zs_expr) == {ctypes.sizeof(zs._structs.zs_expr)}")
        self.assertGreater(len(checks), 300)
        body = "".join(f"assert({check});\n" for check in checks)
        includes = "".join(f"#include <{name}.h>\n" for name in ("assert", "string", "zerosieve/zerosieve"))
        (self.folder / "abi.c").write_text(
            f"{includes}int main(void) {{\n{body}}}\n".replace("assert(", "assert((").replace(");\n", "));\n")
        )
        shell(f"cc -I{zs.get_include()} abi.c && ./a.out", self.folder, LD_PRELOAD="")

    def test_prototypes(self):
        declared = {
            name: (result.strip(), " ".join(parameters.split()))
            for result, name, parameters in re.findall(r"^ZS_API ([^(]*?)(\w+)\(([^)]*)\);", HEADERS, re.M)
        }
        results = {"void": None, "bool": ctypes.c_bool, "double": ctypes.c_double, "size_t": ctypes.c_size_t}
        for name, (result, letters) in zs._library.PROTOTYPES.items():
            in_c, parameters = declared[name]
            self.assertEqual(
                letters, "".join(letter_of(p) for p in parameters.split(", ") if p != "void"), name
            )
            if "*" in in_c:
                self.assertEqual(ctypes.sizeof(result), ctypes.sizeof(ctypes.c_void_p), name)
            else:
                self.assertIs(result, results.get(in_c, ctypes.c_int), name)
            if in_c.split()[-2:-1] and in_c.split()[-2] in STRUCTS:
                self.assertIs(result._type_, STRUCTS[in_c.split()[-2]], name)

    def test_every_function_and_shape_is_bound(self):
        spelt_otherwise = {
            "number",
            "weighted_sum",
            "data_at",
            "neg",
            "add",
            "sub",
            "mul",
            "div",
            "pow",
            "min",
            "max",
            "clamp",
            "hypot3",
        }
        spelt_otherwise |= {"remainder", "scale_xyz", "model_at", "sample", "field_box"}
        spelt_otherwise |= {"real_pow", "less", "less_equal", "equal", "not_equal", "not"}
        for name in re.findall(r"^ZS_API zs_expr zs_(\w+)\(", HEADERS, re.M):
            name = re.sub("^smooth_(?=union|intersection|difference)|_of$", "", name)
            self.assertTrue(name in spelt_otherwise or hasattr(zs, name) or hasattr(zs.Model, name), name)

    def test_every_call_on_expressions_has_its_macro(self):
        names = re.findall(r"^ZS_API zs_expr (zs_\w+)\([^)]*zs_expr \w", HEADERS, re.M)
        self.assertGreater(len(names), 100)
        self.assertEqual([name for name in names if f"#define {name}(" not in HEADERS], [])

    def test_every_public_name_is_exported(self):
        names = {name for name in vars(zs) if not name.startswith("_")}
        self.assertEqual(names - {"abs", "round"}, set(zs.__all__))

    def test_version(self):
        self.assertEqual(self.run_program("--version").stdout, f"zerosieve {zs.__version__}\n")


if __name__ == "__main__":
    main()
