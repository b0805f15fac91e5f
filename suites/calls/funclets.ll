; Exceptions as Windows has them. The personality's work is a series of events, and a cleanup is ordinary code.

@g = global i32 0
@int = external global i8
@long = external global i8
declare i32 @__CxxFrameHandler3(...)
declare i32 @__C_specific_handler(...)
declare void @work()
declare void @note(i32) nounwind
declare void @terminate() noreturn nounwind

; expect: proved
define void @src_cleanup(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_cleanup(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = shl i32 %x, 1
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}

; expect: incorrect
define void @src_cleanup_slips(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_cleanup_slips(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = shl i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}

; expect: incorrect
define void @src_cleanup_store_lost(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_cleanup_store_lost(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
}

; expect: incorrect
define void @src_cleanup_skipped(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_cleanup_skipped(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  call void @work()
  br label %done
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}

; expect: incorrect
define void @src_bundle_lost(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_bundle_lost(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y)
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}

; expect: incorrect
define void @src_cleanup_never_ends(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_cleanup_never_ends(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  unreachable
}

; expect: incorrect
define void @src_returns_from_cleanup(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_returns_from_cleanup(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  ret void
}

; expect: incorrect
define void @src_nounwind_added(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_nounwind_added(i32 %x) nounwind personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}

; expect: incorrect
define void @src_other_personality(i32 %x) personality ptr @__CxxFrameHandler3 {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}
define void @tgt_other_personality(i32 %x) personality ptr @__C_specific_handler {
  store i32 1, ptr @g
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %y = mul i32 %x, 2
  call void @note(i32 %y) [ "funclet"(token %pad) ]
  store i32 2, ptr @g
  cleanupret from %pad unwind to caller
}

; expect: proved
define void @src_empty_cleanup() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
}
define void @tgt_empty_cleanup() personality ptr @__CxxFrameHandler3 {
  call void @work()
  ret void
}

; expect: proved
define void @src_unreachable_cleanup() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  unreachable
}
define void @tgt_unreachable_cleanup() personality ptr @__CxxFrameHandler3 {
  call void @work() nounwind
  ret void
}

; expect: proved
define void @src_cleanups_merged() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @note(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind label %outer
outer:
  %second = cleanuppad within none []
  call void @note(i32 2) [ "funclet"(token %second) ]
  cleanupret from %second unwind to caller
}
define void @tgt_cleanups_merged() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @note(i32 1) [ "funclet"(token %pad) ]
  call void @note(i32 2) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
}

; expect: incorrect
define void @src_outer_cleanup_skipped() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @note(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind label %outer
outer:
  %second = cleanuppad within none []
  call void @note(i32 2) [ "funclet"(token %second) ]
  cleanupret from %second unwind to caller
}
define void @tgt_outer_cleanup_skipped() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @note(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
outer:
  %second = cleanuppad within none []
  call void @note(i32 2) [ "funclet"(token %second) ]
  cleanupret from %second unwind to caller
}

; expect: proved
define i32 @src_catch() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_catch() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %w, %v
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}

; expect: incorrect
define i32 @src_caught_object_ignored() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_caught_object_ignored() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 7, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}

; The exception's destructor runs in between.
; expect: incorrect
define i32 @src_forwarded_past_catchret() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_forwarded_past_catchret() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, 1
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}

; expect: incorrect
define i32 @src_handlers_swapped() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_handlers_swapped() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %second, label %first] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}

; expect: incorrect
define i32 @src_handler_lost() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_handler_lost() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
}

; expect: incorrect
define i32 @src_other_type() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_other_type() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr null, i32 0, ptr null]
  catchret from %b to label %done
}

; expect: incorrect
define i32 @src_caught_by_reference() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_caught_by_reference() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 8, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}

; expect: incorrect
define i32 @src_catch_elsewhere() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_catch_elsewhere() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %other
other:
  ret i32 1
}

; No handler may take the exception.
; expect: incorrect
define i32 @src_catch_under_nounwind() personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}
define i32 @tgt_catch_under_nounwind() nounwind personality ptr @__CxxFrameHandler3 {
  %caught = alloca i32
  store i32 7, ptr %caught
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr @int, i32 0, ptr %caught]
  %v = load i32, ptr %caught
  store i32 1, ptr @g
  catchret from %a to label %after
after:
  %w = load i32, ptr @g
  %sum = add i32 %v, %w
  ret i32 %sum
second:
  %b = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %b to label %done
}

; The catch unwinds to a pad, so a plain call in it may not throw.
; expect: incorrect
define void @src_call_unwinds_past_its_funclet() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret void
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %last
catch:
  %a = catchpad within %switch [ptr null, i32 64, ptr null]
  invoke void @work() [ "funclet"(token %a) ] to label %handled unwind label %last
handled:
  catchret from %a to label %done
last:
  %end = cleanuppad within none []
  cleanupret from %end unwind to caller
}
define void @tgt_call_unwinds_past_its_funclet() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret void
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %last
catch:
  %a = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @work() [ "funclet"(token %a) ]
  br label %handled
handled:
  catchret from %a to label %done
last:
  %end = cleanuppad within none []
  cleanupret from %end unwind to caller
}

; The same code, but after the first exception has been destroyed.
; expect: unknown, funclets
define void @src_cleanup_leaves_catch() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret void
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %last
catch:
  %a = catchpad within %switch [ptr null, i32 64, ptr null]
  invoke void @work() [ "funclet"(token %a) ] to label %handled unwind label %cleanup
handled:
  catchret from %a to label %done
cleanup:
  %pad = cleanuppad within %a []
  call void @note(i32 1) [ "funclet"(token %pad) ]
  call void @terminate() [ "funclet"(token %pad) ]
  unreachable
last:
  %end = cleanuppad within none []
  call void @note(i32 1) [ "funclet"(token %end) ]
  call void @terminate() [ "funclet"(token %end) ]
  unreachable
}
define void @tgt_cleanup_leaves_catch() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret void
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %last
catch:
  %a = catchpad within %switch [ptr null, i32 64, ptr null]
  invoke void @work() [ "funclet"(token %a) ] to label %handled unwind label %last
handled:
  catchret from %a to label %done
cleanup:
  %pad = cleanuppad within %a []
  call void @note(i32 1) [ "funclet"(token %pad) ]
  call void @terminate() [ "funclet"(token %pad) ]
  unreachable
last:
  %end = cleanuppad within none []
  call void @note(i32 1) [ "funclet"(token %end) ]
  call void @terminate() [ "funclet"(token %end) ]
  unreachable
}

; expect: proved
define void @src_after_endless_cleanup() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @terminate() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
}
define void @tgt_after_endless_cleanup() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @terminate() [ "funclet"(token %pad) ]
  unreachable
}

; The search for a handler comes before any cleanup.
; expect: unknown, clauses
define void @src_handler_behind_endless_cleanup() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @terminate() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %a = catchpad within %switch [ptr @int, i32 0, ptr null]
  catchret from %a to label %done
}
define void @tgt_handler_behind_endless_cleanup() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @terminate() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %a = catchpad within %switch [ptr @long, i32 0, ptr null]
  catchret from %a to label %done
}

; expect: proved
define i32 @src_retries(i32 noundef %n) personality ptr @__CxxFrameHandler3 {
entry:
  br label %head
head:
  %failures = phi i32 [ 0, %entry ], [ %more, %catch ]
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %a = catchpad within %switch [ptr null, i32 64, ptr null]
  %more = add i32 %failures, 1
  catchret from %a to label %head
done:
  ret i32 %failures
}
define i32 @tgt_retries(i32 noundef %n) personality ptr @__CxxFrameHandler3 {
entry:
  br label %head
head:
  %failures = phi i32 [ 0, %entry ], [ %more, %catch ]
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %a = catchpad within %switch [ptr null, i32 64, ptr null]
  %more = sub i32 %failures, -1
  catchret from %a to label %head
done:
  ret i32 %failures
}

; expect: incorrect
define i32 @src_retries_miscounted(i32 noundef %n) personality ptr @__CxxFrameHandler3 {
entry:
  br label %head
head:
  %failures = phi i32 [ 0, %entry ], [ %more, %catch ]
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %a = catchpad within %switch [ptr null, i32 64, ptr null]
  %more = add i32 %failures, 1
  catchret from %a to label %head
done:
  ret i32 %failures
}
define i32 @tgt_retries_miscounted(i32 noundef %n) personality ptr @__CxxFrameHandler3 {
entry:
  br label %head
head:
  %failures = phi i32 [ 0, %entry ], [ %more, %catch ]
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %a = catchpad within %switch [ptr null, i32 64, ptr null]
  %more = or i32 %failures, 1
  catchret from %a to label %head
done:
  ret i32 %failures
}
