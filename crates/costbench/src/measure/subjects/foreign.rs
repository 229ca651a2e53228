//! Loading a C library's functions at run time, so that building needs no headers.

pub type Handle = *mut std::ffi::c_void;

/// Defines `Functions`, and `library()`, which loads them once from the first file that opens.
macro_rules! functions {
    ($files:tt $($name:ident($($parameter:tt)*) -> $result:ty;)*) => {
        #[allow(non_snake_case)]
        pub struct Functions {
            $($name: unsafe extern "C" fn($($parameter)*) -> $result,)*
            _library: libloading::Library,
        }

        pub fn library() -> Result<&'static Functions, &'static str> {
            static LOADED: std::sync::LazyLock<Result<Functions, String>> = std::sync::LazyLock::new(|| {
                // SAFETY: these are the system's own libraries, the signatures follow their headers,
                // and the library lives as long as the pointers.
                unsafe {
                    let library = $files.iter().find_map(|file| libloading::Library::new(file).ok());
                    let library = library.ok_or_else(|| format!("{} cannot be loaded, nor another version", $files[0]))?;
                    Ok(Functions {
                        $($name: *library.get(stringify!($name).as_bytes()).map_err(|e| e.to_string())?,)*
                        _library: library,
                    })
                }
            });
            LOADED.as_ref().map_err(String::as_str)
        }
    };
}

pub(super) use functions;
