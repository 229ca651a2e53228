//! Checks that each call which touches a secret runs with ARM's DIT bit set, and leaves it as it was.

#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
mod calls;
#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
mod trap;

fn main() -> anyhow::Result<()> {
    #[cfg(all(target_arch = "aarch64", target_os = "linux"))]
    return calls::check();
    #[cfg(not(all(target_arch = "aarch64", target_os = "linux")))]
    anyhow::bail!("this needs Linux on aarch64")
}
