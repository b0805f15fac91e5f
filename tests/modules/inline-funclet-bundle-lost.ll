; expect: not proved
; The call is UB without its bundle, though its callee does nothing.

declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @note(i32) nounwind

define internal void @guarded() {
  ret void
}

define void @run() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret void
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %last
catch:
  %caught = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @guarded() [ "funclet"(token %caught) ]
  br label %handled
handled:
  catchret from %caught to label %done
last:
  %end = cleanuppad within none []
  call void @note(i32 2) [ "funclet"(token %end) ]
  cleanupret from %end unwind to caller
}

; target:
declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @note(i32) nounwind

define internal void @guarded() {
  ret void
}

define void @run() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret void
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %last
catch:
  %caught = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @guarded()
  br label %handled
handled:
  catchret from %caught to label %done
last:
  %end = cleanuppad within none []
  call void @note(i32 2) [ "funclet"(token %end) ]
  cleanupret from %end unwind to caller
}
