//! Steps through code on the real CPU, and records where it went and which addresses it used.
#![allow(unsafe_code)]

use anyhow::{Context, Result};
use std::collections::HashMap;
use std::process::Command;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// In the order in which Linux saves them.
const REGISTERS: [&str; 16] = [
    "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "rdi", "rsi", "rbp", "rbx", "rdx", "rax",
    "rcx", "rsp",
];
const TRAP_FLAG: u64 = 1 << 8;

/// An instruction's address, and a digest of the registers that its memory operand is made from.
pub type Step = (usize, u64);

pub struct Stepper {
    /// For each of this program's instructions, those registers as bits.
    address_registers: HashMap<usize, u16>,
    steps: Vec<Step>,
}

static CURRENT: AtomicPtr<Stepper> = AtomicPtr::new(std::ptr::null_mut());

extern "C" fn on_step(_: i32, _: *mut libc::siginfo_t, context: *mut libc::ucontext_t) {
    // SAFETY: the kernel passes a context, and `record` lends the stepper for as long as it steps.
    let (stepper, saved) = unsafe { (&mut *CURRENT.load(SeqCst), &(*context).uc_mcontext.gregs) };
    let at = saved[libc::REG_RIP as usize] as usize;
    let used = stepper.address_registers.get(&at).copied().unwrap_or(0);
    let values = (0..16).filter(|index| used >> index & 1 == 1).map(|index| saved[index] as u64);
    // Growing would allocate, which a signal handler may not.
    assert!(stepper.steps.len() < stepper.steps.capacity());
    stepper.steps.push((at, values.fold(0, |digest: u64, value| digest.rotate_left(29) ^ value)));
}

impl Stepper {
    pub fn new() -> Result<Self> {
        let mut objdump = Command::new("objdump");
        let listing =
            objdump.args(["-d", "--no-show-raw-insn"]).arg(std::env::current_exe()?).output();
        let listing =
            String::from_utf8(listing.context("objdump is missing: install binutils")?.stdout)?;
        let own_line =
            listing.lines().find(|line| line.contains("on_step") && line.ends_with(">:"));
        let own_offset = own_line.and_then(|line| line.split(' ').next()).context("no symbols")?;
        let base = on_step as *const () as usize - usize::from_str_radix(own_offset, 16)?;
        let instruction = |line: &str| {
            let (offset, text) = line.trim_start().split_once(":\t")?;
            let operand = text
                .split_once('(')
                .filter(|_| !text.starts_with("lea") && !text.contains("nop"))?
                .1;
            let names = operand.split(')').next()?.split([',', '%']);
            let bits = names.filter_map(|name| REGISTERS.iter().position(|known| *known == name));
            Some((
                base + usize::from_str_radix(offset, 16).ok()?,
                bits.fold(0, |all, bit| all | 1 << bit),
            ))
        };
        // SAFETY: zeros are a valid `sigaction`.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            (action.sa_sigaction, action.sa_flags) =
                (on_step as *const () as usize, libc::SA_SIGINFO);
            libc::sigaction(libc::SIGTRAP, &action, std::ptr::null_mut());
        }
        Ok(Self {
            address_registers: listing.lines().filter_map(instruction).collect(),
            steps: Vec::with_capacity(1 << 24),
        })
    }

    #[inline(never)]
    pub fn record(&mut self, work: &mut dyn FnMut()) -> Vec<Step> {
        self.steps.clear();
        CURRENT.store(self, SeqCst);
        // SAFETY: the flag only makes the CPU call `on_step` after each instruction.
        unsafe {
            std::arch::asm!("pushfq", "or qword ptr [rsp], {}", "popfq", const TRAP_FLAG);
            work();
            std::arch::asm!("pushfq", "xor qword ptr [rsp], {}", "popfq", const TRAP_FLAG);
            (*CURRENT.load(SeqCst)).steps.clone()
        }
    }
}
