; Counts on the paths that an exception takes.

declare void @unknown()
declare void @use(ptr)
declare i32 @personality(...)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)

; expect: proved
define void @src_both_paths(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  resume { ptr, i32 } %thrown
}
define void @tgt_both_paths(ptr %x) personality ptr @personality {
  invoke void @unknown() to label %done unwind label %pad
done:
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

; expect: incorrect
define void @src_pad_forgotten(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  resume { ptr, i32 } %thrown
}
define void @tgt_pad_forgotten(ptr %x) personality ptr @personality {
  invoke void @unknown() to label %done unwind label %pad
done:
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  resume { ptr, i32 } %thrown
}

; expect: incorrect, leaks
define void @src_pad_leaks(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  resume { ptr, i32 } %thrown
}
define void @tgt_pad_leaks(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

; expect: incorrect, after its last release
define void @src_used_in_pad(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  resume { ptr, i32 } %thrown
}
define void @tgt_used_in_pad(ptr %x) personality ptr @personality {
  invoke void @unknown() to label %done unwind label %pad
done:
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @use(ptr %x)
  resume { ptr, i32 } %thrown
}

; expect: incorrect, once too often
define void @src_pad_keeps_reference(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}
define void @tgt_pad_keeps_reference(ptr %x) personality ptr @personality {
  invoke void @unknown() to label %done unwind label %pad
done:
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

; expect: unsupported, funclets
define void @src_funclet(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad
done:
  ret void
pad:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
}
define void @tgt_funclet(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad
done:
  ret void
pad:
  %token = cleanuppad within none []
  unreachable
}

; Without -fobjc-arc-exceptions, clang says that counts do not matter on that edge.
; expect: proved, no_objc_arc_exceptions
define void @src_pad_ignored(ptr %x) personality ptr @personality {
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @unknown() to label %done unwind label %pad, !clang.arc.no_objc_arc_exceptions !0
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}
define void @tgt_pad_ignored(ptr %x) personality ptr @personality {
  invoke void @unknown() to label %done unwind label %pad, !clang.arc.no_objc_arc_exceptions !0
done:
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

!0 = !{}
