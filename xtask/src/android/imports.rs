//! What our libraries may ask of Android, and stand-ins that let them link without the NDK.

use super::LLD;
use crate::tools;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

// Every name here is in API level 21. Before you add one, look for its `introduced` tag in bionic's
// `libc.map.txt`, `libm.map.txt` or `libdl.map.txt`.
const LIBC: &str = "\
    __errno __system_property_get _exit abort calloc chdir chroot clock_gettime close closedir \
    dirfd dup2 environ execvp fchmod fchown fcntl flock fork free fstat fstatat fsync ftruncate64 \
    getauxval getcwd getenv ioctl isatty link lseek64 lstat malloc memcmp memcpy memmove memset \
    mmap mmap64 munmap open opendir pipe2 poll posix_memalign ppoll prctl pthread_attr_destroy \
    pthread_attr_init pthread_attr_setstack pthread_attr_setstacksize pthread_create \
    pthread_detach pthread_getspecific pthread_join pthread_key_create pthread_key_delete \
    pthread_setspecific pthread_sigmask raise read readdir readlink readv realloc realpath rename \
    renameat sched_getaffinity sched_setaffinity setgid setgroups setpgid setsid setuid sigaction \
    sigfillset stat strdup strerror_r strlen syscall sysconf tcgetattr tcsetattr unlink waitpid \
    write writev";
const LIBM: &str = "hypot log log10 log2 pow";
const LIBDL: &str = "dl_iterate_phdr dlclose dlerror dlopen dlsym";

/// Rust's std names these for unwinding and backtraces. A library that aborts needs neither.
const UNWINDER: &str = "\
    _Unwind_Backtrace _Unwind_FindEnclosingFunction _Unwind_GetCFA _Unwind_GetIP \
    _Unwind_GetDataRelBase _Unwind_GetIPInfo _Unwind_GetLanguageSpecificData \
    _Unwind_GetRegionStart _Unwind_GetTextRelBase _Unwind_Resume _Unwind_SetGR _Unwind_SetIP \
    _Unwind_VRS_Get _Unwind_VRS_Set __gnu_unwind_frame";

/// A folder of libraries that only name the imports, to link against. Only the unwinder's empty functions are shipped.
pub fn stand_ins(sh: &Shell, target: &str) -> Result<PathBuf> {
    let folder = sh.create_dir(format!("target/android/{target}"))?;
    let rustc = |names: &str| {
        let function = |name| format!("#[no_mangle] extern \"C\" fn {name}() -> usize {{ 0 }}\n");
        let handler = "#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }";
        let functions: String = names.split_whitespace().map(function).collect();
        cmd!(sh, "rustc - --target={target} -O -Cpanic=abort -Awarnings")
            .stdin(format!("#![no_std]\n{handler}\n{functions}"))
            .quiet()
    };
    for (name, functions) in [("libc.so", LIBC), ("libm.so", LIBM), ("libdl.so", LIBDL)] {
        let flags = ["--crate-type=cdylib", &format!("-Clink-arg=-soname={name}"), "-o"];
        rustc(functions).args(LLD).args(flags).arg(folder.join(name)).run()?;
    }
    rustc(UNWINDER)
        .args(["--crate-type=staticlib", "-Clto", "-o"])
        .arg(folder.join("libunwind.a"))
        .run()?;
    // An empty file is an empty linker script.
    sh.write_file(folder.join("liblog.so"), "")?;
    Ok(folder)
}

/// A weak import may be missing, so it may be newer.
pub fn check(sh: &Shell, library: &Path) -> Result<()> {
    let nm = tools::llvm(sh, "nm")?;
    let imported =
        cmd!(sh, "{nm} --dynamic --undefined-only --no-weak --just-symbol-name {library}")
            .read()?;
    // The NDK's start-up files add imports of their own, with reserved names.
    let is_allowed = |name: &&str| {
        let name = name.split('@').next().unwrap_or(name);
        [LIBC, LIBM, LIBDL]
            .iter()
            .flat_map(|names| names.split_whitespace())
            .any(|known| known == name)
            || name.starts_with("__cxa_")
    };
    let newer: Vec<_> = imported.lines().filter(|name| !is_allowed(name)).collect();
    ensure!(
        !imported.is_empty() && newer.is_empty(),
        "it imports {newer:?}, which API level 21 may lack"
    );
    Ok(())
}
