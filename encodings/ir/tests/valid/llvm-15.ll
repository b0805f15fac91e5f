; Typed pointers, and the constant expressions and attributes of older releases.
%list = type { %list*, void (%list)*, [2 x %tree] addrspace(1)* }
%tree = type { %list }

@head = global %list zeroinitializer
@table = constant { [2 x i8*] } zeroinitializer
@entry = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
@flag = global i32 select (i1 icmp eq (i8* bitcast (%list* @head to i8*), i8* null), i32 1, i32 zext (i8 ptrtoint (%list* @head to i8) to i32))
@half = global float fneg (float sitofp (i32 ashr exact (i32 ptrtoint (%list* @head to i32), i32 1) to float))

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) argmemonly
declare void @llvm.dbg.value(metadata, metadata, metadata) readnone

define %list* @next(%list* nocapture readonly %node, x86_mmx %packed) argmemonly readonly {
  %bytes = bitcast %list* %node to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
  call void @llvm.dbg.value(metadata %list* %node, metadata !{}, metadata !DIExpression())
  %field = getelementptr %list, %list* %node, i32 0, i32 0
  %next = load %list*, %list** %field
  ret %list* %next
}
