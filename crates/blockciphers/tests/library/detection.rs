//! Which backend runs.

use blockciphers::{Aes128, AnyCipher, Backend, CipherInfo, Error};

/// Emulated runs name the backend that their CPU model must get.
#[test]
fn auto_is_the_fastest_constant_time_backend() {
    let candidates = Backend::available();
    // Older CPUs with AVX-512 slow their clocks for it.
    #[cfg(target_arch = "x86_64")]
    let candidates = candidates
        .filter(|&backend| backend != Backend::Vaes512 || is_x86_feature_detected!("avx512bf16"));
    let fastest = candidates.last().unwrap();
    let expected =
        std::env::var("BLOCKCIPHERS_EXPECT_AUTO").map_or(fastest, |name| name.parse().unwrap());
    for cipher in CipherInfo::all() {
        let chosen =
            AnyCipher::new(cipher, &vec![0; cipher.key_len()], Backend::Auto).unwrap().backend();
        assert!(chosen == expected && chosen.is_constant_time(), "{cipher:?} got {chosen}");
        assert!(cipher.backends().eq(Backend::available()));
    }
    assert_eq!(Aes128::new(&[0; 16]).backend(), expected);
}

/// It writes past the harness, which would hide the words of a test that passes.
#[test]
fn a_backend_that_this_cpu_lacks_is_reported_as_not_run() {
    let (run, not_run): (Vec<Backend>, Vec<_>) =
        Backend::ALL.iter().partition(|b| b.is_available());
    let [run, not_run] =
        [run, not_run].map(|all| all.iter().map(|b| b.name()).collect::<Vec<_>>().join(", "));
    let report = format!("\nBackends tested: {run}. NOT RUN, because this CPU cannot: {not_run}\n");
    std::io::Write::write_all(&mut std::io::stderr(), report.as_bytes()).unwrap();
    assert!(run.contains("bitsliced") && !not_run.is_empty());
}

#[test]
fn a_named_backend_runs_or_is_refused() {
    for &backend in Backend::ALL {
        let expected = if backend.is_available() {
            Ok(backend)
        } else {
            Err(Error::BackendUnavailable(backend))
        };
        assert_eq!(
            Aes128::with_backend(&[0; 16], backend).map(|cipher| cipher.backend()),
            expected
        );
        assert_eq!(backend.name().to_uppercase().parse(), Ok(backend));
    }
    let is_x86 = cfg!(any(target_arch = "x86", target_arch = "x86_64"));
    let foreign = if is_x86 { Backend::Neon } else { Backend::Ssse3 };
    assert_eq!(
        Aes128::with_backend(&[0; 16], foreign).unwrap_err(),
        Error::BackendUnavailable(foreign)
    );
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[test]
fn detection_agrees_with_the_standard_library() {
    let aes = is_x86_feature_detected!("aes") && is_x86_feature_detected!("pclmulqdq");
    let wide = is_x86_feature_detected!("vaes") && is_x86_feature_detected!("vpclmulqdq");
    assert_eq!(Backend::Ssse3.is_available(), is_x86_feature_detected!("ssse3"));
    assert_eq!(Backend::Avx2.is_available(), is_x86_feature_detected!("avx2"));
    assert_eq!(Backend::AesNi.is_available(), aes);
    assert_eq!(Backend::Vaes.is_available(), aes && wide && Backend::Avx2.is_available());
    let gfni = Backend::Vaes.is_available() && is_x86_feature_detected!("gfni");
    assert_eq!(Backend::Gfni.is_available(), gfni);
    let avx512 = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl");
    let expected = cfg!(avx512) && gfni && avx512 || cfg!(blockciphers_emulate_avx512);
    assert_eq!(Backend::Vaes512.is_available(), expected);
}

/// The calling convention has a callee preserve `d8` to `d15`, and 32-bit kernels are assembly.
#[cfg(any(target_arch = "aarch64", all(target_arch = "arm", target_abi = "eabihf")))]
#[test]
#[allow(unsafe_code)]
fn floating_point_registers_survive_a_call() {
    extern "C" fn run_every_kernel() {
        use blockciphers::{AnyMode, Mode, Padding};
        for (cipher, &mode) in
            CipherInfo::all().iter().flat_map(|c| Mode::ALL.iter().map(move |m| (c, m)))
        {
            for backend in cipher.backends().skip(3).filter(|_| mode.check_cipher(cipher).is_ok()) {
                let key = crate::noise(1, mode.key_len(cipher));
                let keyed = AnyMode::new(cipher, mode, Padding::None, &key, backend).unwrap();
                let iv = vec![0; mode.iv_len(cipher)];
                keyed.decrypt(&iv, &[], &mut crate::encrypt(&keyed, &iv, &[], &[0; 1152])).unwrap();
            }
        }
    }
    let before: [f64; 8] = std::array::from_fn(|i| 1.5 + i as f64);
    let mut after = before;
    // SAFETY: the callee follows the C convention, whose clobbers are declared.
    unsafe {
        std::arch::asm!(
            "bl {}", sym run_every_kernel,
            inout("d8") after[0], inout("d9") after[1], inout("d10") after[2], inout("d11") after[3],
            inout("d12") after[4], inout("d13") after[5], inout("d14") after[6], inout("d15") after[7],
            clobber_abi("C"),
        );
    }
    assert_eq!(after, before);
}
