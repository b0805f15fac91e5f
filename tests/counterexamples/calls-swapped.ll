declare void @lock()
declare void @work()

define void @src() {
  call void @lock()
  call void @work()
  ret void
}

define void @tgt() {
  call void @work()
  call void @lock()
  ret void
}
