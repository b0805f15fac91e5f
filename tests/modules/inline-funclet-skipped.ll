; expect: not proved
; The callee's cleanup no longer leads to the caller's.

declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @note(i32) nounwind

define internal void @guarded() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @note(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
}

define void @run() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret void
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %last
catch:
  %caught = catchpad within %switch [ptr null, i32 64, ptr null]
  invoke void @guarded() [ "funclet"(token %caught) ] to label %handled unwind label %last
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

define void @run() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret void
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %last
catch:
  %caught = catchpad within %switch [ptr null, i32 64, ptr null]
  invoke void @work() [ "funclet"(token %caught) ] to label %handled unwind label %cleanup
cleanup:
  %pad = cleanuppad within %caught []
  call void @note(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
handled:
  catchret from %caught to label %done
last:
  %end = cleanuppad within none []
  call void @note(i32 2) [ "funclet"(token %end) ]
  cleanupret from %end unwind to caller
}
