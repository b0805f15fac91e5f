; Landing pads and funclets.
@type = external constant ptr
declare i32 @risky()
declare i32 @personality(...)

define i32 @landing() personality ptr @personality {
  %first = invoke i32 @risky() to label %next unwind label %pad
next:
  %second = invoke i32 @risky() cold to label %join unwind label %pad
join:
  %result = phi i32 [ %second, %next ]
  %sum = add i32 %first, %result
  ret i32 %sum
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @type filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
}

define void @funclets() personality ptr @personality {
  invoke i32 @risky() to label %done unwind label %cleanup
cleanup:
  %cleaning = cleanuppad within none []
  cleanupret from %cleaning unwind label %dispatch
dispatch:
  %choice = catchswitch within none [label %handler] unwind to caller
handler:
  %catching = catchpad within %choice [ptr null, i32 64, ptr null]
  call i32 @risky() [ "funclet"(token %catching) ]
  catchret from %catching to label %done
done:
  ret void
}
