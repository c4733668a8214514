//! The data layout that `opt` gives a module that names its target but has no layout.

use super::DataLayout;

impl DataLayout {
    /// LLVM 22's layout for the common targets.
    pub(crate) fn of_triple(triple: &str) -> Option<Self> {
        let (arch, rest) = triple.split_once('-').unwrap_or((triple, ""));
        let has = |words: &[&str]| words.iter().any(|word| rest.contains(word));
        let is_apple = has(&["darwin", "macos", "ios", "tvos", "watchos"]);
        let is_windows = has(&["windows", "win32", "mingw", "cygwin"]) && !rest.ends_with("elf");
        let mangling = if is_apple {
            'o'
        } else if is_windows {
            'w'
        } else {
            'e'
        };
        const X86_SPACES: &str = "p270:32:32-p271:32:32-p272:64:64";
        let text = match arch {
            "x86_64" | "amd64" | "x86_64h" => {
                let pointer = if rest.matches('-').count() > 1 && rest.ends_with("x32") {
                    "-p:32:32"
                } else {
                    ""
                };
                format!(
                    "e-m:{mangling}{pointer}-{X86_SPACES}-i64:64-i128:128-f80:128-n8:16:32:64-S128"
                )
            }
            "i386" | "i486" | "i586" | "i686" if is_windows => {
                let f80 = if has(&["gnu", "mingw", "cyg"]) { 32 } else { 128 };
                format!("e-m:x-p:32:32-{X86_SPACES}-i64:64-i128:128-f80:{f80}-n8:16:32-a:0:32-S32")
            }
            "i386" | "i486" | "i586" | "i686" => {
                let f80 = if is_apple { 128 } else { 32 };
                format!(
                    "e-m:{mangling}-p:32:32-{X86_SPACES}-i128:128-f64:32:64-f80:{f80}-n8:16:32-S128"
                )
            }
            "aarch64" | "arm64" | "arm64e" => {
                let small = if is_apple {
                    ""
                } else if is_windows {
                    "-p:64:64-i32:32"
                } else {
                    "-i8:8:32-i16:16:32"
                };
                format!("e-m:{mangling}-{X86_SPACES}{small}-i64:64-i128:128-n32:64-S128-Fn32")
            }
            _ if (arch.starts_with("arm") || arch.starts_with("thumb"))
                && !arch.contains("eb")
                && has(&["eabi"]) =>
            {
                "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64".to_owned()
            }
            _ => match arch {
                "riscv32" => "e-m:e-p:32:32-i64:64-n32-S128",
                "riscv64" | "loongarch64" => "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
                "powerpc64le" | "ppc64le" => "e-m:e-Fn32-i64:64-i128:128-n32:64",
                "powerpc64" | "ppc64" => "E-m:e-Fi64-i64:64-i128:128-n32:64",
                "powerpc" | "ppc" => "E-m:e-p:32:32-Fn32-i64:64-n32",
                "s390x" | "systemz" => "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
                "wasm32" => "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20",
                "wasm64" => "e-m:e-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20",
                "nvptx64" => "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
                "mips" => "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64",
                "mipsel" => "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64",
                _ => return None,
            }
            .to_owned(),
        };
        Self::parse(&text).ok()
    }
}
