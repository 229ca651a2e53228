//! Runs each case twice on the real CPU, under different keys and data, one instruction at a time. Both runs
//! must take the same branches and use the same addresses. It covers the backends that valgrind cannot run.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod cases;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod stepper;

fn main() -> anyhow::Result<()> {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    return cases::check();
    #[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
    anyhow::bail!("this needs Linux on x86-64")
}
