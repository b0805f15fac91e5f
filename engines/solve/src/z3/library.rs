//! Finds Z3's shared library and calls the few functions of it that we need.

use std::ffi::{CStr, CString, c_char, c_void};
use std::path::PathBuf;
use std::sync::{Once, OnceLock, RwLock};

use libloading::library_filename;

type Handle = *mut c_void;

/// Held for reading while Z3 runs.
static RUNNING: RwLock<()> = RwLock::new(());

unsafe extern "C" {
    safe fn atexit(callback: extern "C" fn()) -> std::ffi::c_int;
}

/// Z3's entry points. The library stays loaded until the process ends.
pub(super) struct Library {
    _loaded: libloading::Library,
    get_full_version: unsafe extern "C" fn() -> *const c_char,
    global_param_set: unsafe extern "C" fn(*const c_char, *const c_char),
    mk_context: unsafe extern "C" fn(Handle) -> Handle,
    del_context: unsafe extern "C" fn(Handle),
    set_error_handler: unsafe extern "C" fn(Handle, Handle),
    eval_smtlib2_string: unsafe extern "C" fn(Handle, *const c_char) -> *const c_char,
}

impl Library {
    /// The first library that loads, or advice on how to get one.
    pub fn get() -> Result<&'static Library, String> {
        static LIBRARY: OnceLock<Result<Library, String>> = OnceLock::new();
        LIBRARY.get_or_init(Library::find).as_ref().map_err(String::clone)
    }

    pub fn version(&self) -> String {
        // SAFETY: Z3 returns a static C string.
        let version = unsafe { CStr::from_ptr((self.get_full_version)()) }.to_string_lossy();
        version.trim_start_matches("Z3 ").to_owned()
    }

    /// Limits the memory of every use of Z3 in this process.
    pub fn limit_memory(&self, bytes: u64) {
        let megabytes = CString::new((bytes >> 20).max(1).to_string()).expect("digits are not NUL");
        // SAFETY: both arguments are C strings, which Z3 copies.
        unsafe { (self.global_param_set)(c"memory_max_size".as_ptr(), megabytes.as_ptr()) }
    }

    /// Makes the end of this process wait for Z3, which would crash if its globals were destroyed under it.
    pub fn delay_exit(&self) {
        extern "C" fn wait() {
            std::mem::forget(RUNNING.write());
        }
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| _ = atexit(wait));
    }

    /// Runs an SMT-LIB script in a context of its own, and passes what it printed to `reply`.
    pub fn run<R>(&self, script: &CStr, reply: impl FnOnce(&[u8]) -> R) -> R {
        let _running = RUNNING.read();
        // SAFETY: the context is used by this thread alone, and its output is read before it is deleted.
        // Without a handler, errors are printed to that output.
        unsafe {
            let context = (self.mk_context)(std::ptr::null_mut());
            if context.is_null() {
                return reply(b"out of memory");
            }
            (self.set_error_handler)(context, std::ptr::null_mut());
            let output = (self.eval_smtlib2_string)(context, script.as_ptr());
            let result = reply(if output.is_null() { b"" } else { CStr::from_ptr(output).to_bytes() });
            (self.del_context)(context);
            result
        }
    }

    fn find() -> Result<Library, String> {
        if let Some(path) = std::env::var_os("REFINES_Z3") {
            return Library::open(path.into()).map_err(|error| format!("REFINES_Z3 names no Z3: {error}"));
        }
        let name = library_filename("z3");
        let executable = std::env::current_exe().unwrap_or_default();
        let bundled =
            ["../lib", "../z3", "../../z3"].map(|folder| executable.with_file_name(folder).join(&name));
        let mut candidates = bundled.into_iter().chain(["libz3.so.4".into(), name.into()]);
        candidates.find_map(|path| Library::open(path).ok()).ok_or_else(|| {
            "Z3 is not installed: install libz3 (Debian's libz3-4), or set REFINES_Z3 to its path".to_owned()
        })
    }

    fn open(path: PathBuf) -> Result<Library, libloading::Error> {
        // SAFETY: the signatures are those of `z3_api.h`, and the pointers live as long as `_loaded`.
        unsafe {
            let loaded = libloading::Library::new(path)?;
            Ok(Library {
                get_full_version: *loaded.get(b"Z3_get_full_version")?,
                global_param_set: *loaded.get(b"Z3_global_param_set")?,
                mk_context: *loaded.get(b"Z3_mk_context")?,
                del_context: *loaded.get(b"Z3_del_context")?,
                set_error_handler: *loaded.get(b"Z3_set_error_handler")?,
                eval_smtlib2_string: *loaded.get(b"Z3_eval_smtlib2_string")?,
                _loaded: loaded,
            })
        }
    }
}
