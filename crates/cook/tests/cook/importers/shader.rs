//! WGSL: includes, defines, entry points, and where errors point.

use wigeon_assets::kinds::{Shader, ShaderStage};

use super::*;

fn shader(text: &str, meta: &str) -> Shader {
    load("main.wgsl", text.as_bytes(), meta)
}

fn error_in(text: &str) -> String {
    error_of(&[("main.wgsl", text.as_bytes())], "{}")
}

#[test]
fn includes_are_found_beside_the_file_or_from_the_top_and_come_once() {
    let files: [(&str, &[u8]); 3] = [
        ("fx/main.wgsl", b"#include \"glow.wgsl\"\n#include \"lib/maths.wgsl\" // again\nconst C = A + B;\n"),
        ("fx/glow.wgsl", b"\xef\xbb\xbf#include \"../lib/maths.wgsl\"\r\nconst B = A;\r\n"),
        ("lib/maths.wgsl", b"const A = 1;"),
    ];
    let shader: Shader = cook_files(&files, "{}").unwrap().cooked.decode().unwrap();
    assert_eq!(shader.wgsl, "const A = 1;\nconst B = A;\nconst C = A + B;\n");
}

#[test]
fn defines_replace_whole_words_outside_comments_and_settings_win() {
    let text = "#define N 2\n#define TWICE (N * 2) // even\nconst NAME = TWICE; // N\n/*\n#error no\n*/\n";
    assert_eq!(shader(text, "{}").wgsl, "const NAME = (2 * 2); // N\n/*\n#error no\n*/\n");
    assert!(shader(text, r#"{"defines": {"N": 1.5}}"#).wgsl.contains("(1.5 * 2)"));
}

#[test]
fn conditions_choose_lines() {
    let text = "#ifdef FOG\n#if LIGHTS > 4 && !CHEAP\n// many\n#elif LIGHTS == 1 || defined(ONE)\n// one\n#else\n// few\n#endif\n\
                #else\n// clear\n#endif\n";
    for (defines, kept) in [
        ("", "clear"),
        (r#""FOG": false, "LIGHTS": 1"#, "clear"),
        (r#""FOG": true, "LIGHTS": 8"#, "many"),
        (r#""FOG": true, "LIGHTS": "8u", "CHEAP": true"#, "few"),
        (r#""FOG": true, "ONE": 0"#, "one"),
    ] {
        assert_eq!(shader(text, &format!(r#"{{"defines": {{{defines}}}}}"#)).wgsl, format!("// {kept}\n"));
    }
}

#[test]
fn settings_choose_among_entry_points() {
    let text =
        "@fragment fn plain() {}\n@fragment fn outlined() {}\n@compute @workgroup_size(1) fn blur() {}";
    assert_eq!(shader(text, "{}").entry_point(ShaderStage::Fragment), Some("plain"));
    let chosen = shader(text, r#"{"fragment": "outlined"}"#);
    assert_eq!(
        ShaderStage::ALL.map(|stage| chosen.entry_point(stage)),
        [None, Some("outlined"), Some("blur")]
    );
    assert_says(
        error_of(&[("a.wgsl", text.as_bytes())], r#"{"fragment": "outline"}"#),
        &["did you mean `outlined`"],
    );
}

#[test]
fn errors_point_at_the_line_and_column_that_were_written() {
    let library: (&str, &[u8]) = ("lib.wgsl", b"// one\n// two\nconst A = 1;\n");
    let main = b"#include \"lib.wgsl\"\n#define N 123456\nconst B = N + missing;\n";
    assert_says(error_of(&[("main.wgsl", main), library], "{}"), &["main.wgsl:3:15", "missing"]);

    let broken: (&str, &[u8]) = ("lib.wgsl", b"\nfn f() -> f32 {\n    return 1.0 +;\n}\n");
    assert_says(error_of(&[("main.wgsl", main), broken], "{}"), &["lib.wgsl:3:17"]);
}

#[test]
fn a_shader_that_parses_but_is_not_valid_is_reported_at_its_line() {
    assert_says(
        error_in("#define X\nfn f(v: vec2f) -> vec3f {\n    return v * 2.0;\n}"),
        &["main.wgsl:3:", "Function 'f' is invalid"],
    );
    assert_says(
        error_in("\n@vertex fn f() -> @location(0) vec4f { return vec4f(); }"),
        &["main.wgsl:2:", "position"],
    );
}

#[test]
fn mistakes_in_directives_name_their_line() {
    assert_says(error_in("\n#include \"gone.wgsl\""), &["main.wgsl:2:", "gone.wgsl"]);
    assert_says(error_in("\n#include \"../wigeon.toml\""), &["main.wgsl:2:", "cannot include"]);
    assert_says(error_in("\n#ifdef A\n\n"), &["main.wgsl:2:", "#endif"]);
    assert_says(error_in("#if A\n#else\n#else\n#endif"), &["main.wgsl:3:"]);
    assert_says(error_in("#inclde \"a\""), &["main.wgsl:1:", "did you mean `include`"]);
    assert_says(error_in("#if A + 1\n#endif"), &["main.wgsl:1:", "A + 1"]);
    assert_says(error_in("#ifndef A\n#error \"set A\"\n#endif"), &["main.wgsl:2:", "set A"]);
}

#[test]
fn an_include_cycle_names_its_files() {
    let error = error_of(&[("a.wgsl", b"#include \"b.wgsl\""), ("b.wgsl", b"\n#include \"a.wgsl\"")], "{}");
    assert_says(&error, &["b.wgsl:2:", "a.wgsl -> b.wgsl -> a.wgsl"]);
}

#[test]
fn defines_that_double_on_every_line_are_stopped() {
    assert_says(error_in(&format!("#define A x\n{}", "#define A A A\n".repeat(60))), &["64 KiB"]);
}

#[test]
fn a_file_that_needs_its_includer_can_be_marked_so() {
    let text = "fn glow() -> f32 { return STRENGTH; }";
    assert_says(error_in(text), &["include_only"]);
    assert_eq!(shader(text, r#"{"include_only": true}"#), Shader::default());
}

const PLAIN: &str =
    "#include \"engine/mesh.wgsl\"\nfn surface(in: Fragment) -> Surface { return plain_surface(in); }\n";

/// So a pack's shaders go on working when the engine's change.
#[test]
fn the_engines_files_are_named_and_not_copied() {
    let commented = "// fn vertex(in: Vertex) -> Vertex\n/*\n#include \"engine/screen.wgsl\"\n*/\n";
    let cooked = shader(&format!("#define position oops\n{PLAIN}{commented}"), "{}");
    assert_eq!(cooked.wgsl, format!("{PLAIN}{commented}"));
    assert_eq!(cooked.entry_point(ShaderStage::Vertex), Some("mesh_vertex"));
}

#[test]
fn a_games_copy_of_an_engine_file_wins_even_within_another() {
    let lighting = format!("{}const OURS = 1;", wigeon_shaders::source("engine/lighting.wgsl").unwrap());
    let files = [("main.wgsl", PLAIN.as_bytes()), ("engine/lighting.wgsl", lighting.as_bytes())];
    let cooked: Shader = cook_files(&files, "{}").unwrap().cooked.decode().unwrap();
    assert!(cooked.wgsl.contains("const OURS"));
    assert_eq!(wigeon_shaders::included_files(&cooked.wgsl), ["engine/view.wgsl"]);
}

#[test]
fn a_clash_with_the_engines_files_is_blamed_on_the_games() {
    assert_says(error_in(&format!("{PLAIN}struct Vertex {{ x: f32 }}")), &["main.wgsl:3:", "`Vertex`"]);
    let misfit = "#include \"engine/mesh.wgsl\"\nfn surface(in: Fragment) -> f32 { return 1.0; }";
    assert_says(error_in(misfit), &["main.wgsl:2:", "write `fn surface(in: Fragment) -> Surface`"]);
    let misfit = format!("{PLAIN}fn vertex(in: Vertex) -> vec3f {{ return in.position; }}");
    assert_says(error_in(&misfit), &["main.wgsl", "`fn vertex(in: Vertex) -> Vertex`"]);
}

#[test]
fn a_plain_shader_may_call_anything_vertex() {
    let text = "struct vertex { x: f32 }\n@compute @workgroup_size(1) fn main() { _ = vertex(1.0); }\n";
    assert_eq!(shader(text, "{}").wgsl, text);
}

/// A pack's shader may have taken any other name, and is joined to the files of every later engine.
#[test]
fn the_engines_files_take_no_new_name_without_its_prefix() {
    let released: Vec<&str> = include_str!("engine_shader_names.txt").split_whitespace().collect();
    for (file, function) in [
        ("mesh", "surface(in: Fragment) -> Surface { return Surface(); }"),
        ("screen", "screen(in: Pixel) -> vec4f { return vec4f(); }"),
        ("sprite_material", "sprite(in: SpritePixel) -> vec4f { return vec4f(); }"),
    ] {
        let text = wigeon_shaders::link(&format!("#include \"engine/{file}.wgsl\"\nfn {function}"));
        let module = naga::front::wgsl::parse_str(&text).unwrap();
        let names = (module.functions.iter().map(|(_, it)| &it.name))
            .chain(module.entry_points.iter().map(|it| &it.function.name))
            .chain(module.types.iter().map(|(_, it)| &it.name))
            .chain(module.constants.iter().map(|(_, it)| &it.name))
            .chain(module.overrides.iter().map(|(_, it)| &it.name))
            .chain(module.global_variables.iter().map(|(_, it)| &it.name));
        for name in names.flatten().filter(|name| !function.starts_with(*name) && *name != "vertex") {
            let is_reserved = name.starts_with("__") || name.to_lowercase().starts_with("wigeon");
            assert!(is_reserved || released.contains(&name.as_str()), "begin `{name}` with `wigeon_`");
        }
    }
}
