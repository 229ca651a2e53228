//! The `costbench` command.

use std::{env, io, process::ExitCode};

fn main() -> ExitCode {
    // `Stdout` reports success when it is open for reading only. A plain file does not.
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        let mut stdout = std::fs::File::from(descriptor);
        return costbench::run(env::args_os(), &mut stdout, &mut io::stderr()).into();
    }
    costbench::run(env::args_os(), &mut io::stdout(), &mut io::stderr()).into()
}

/// Before `main`, Rust puts `/dev/null` in place of a closed standard input or output, which would turn lost
/// data into success. This runs earlier, and opens it the wrong way round, so that using it still fails.
#[cfg(unix)]
#[allow(unsafe_code)]
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static KEEP_CLOSED: extern "C" fn() = {
    extern "C" fn keep_closed() {
        for (descriptor, wrong_way) in [(0, libc::O_WRONLY), (1, libc::O_RDONLY)] {
            // SAFETY: both calls take any number. `open` gives the lowest free one, which is this.
            unsafe {
                if libc::fcntl(descriptor, libc::F_GETFD) == -1 {
                    libc::open(c"/dev/null".as_ptr(), wrong_way);
                }
            }
        }
    }
    keep_closed
};
