; Every instruction that neither unwinds nor is newer than LLVM 22.
declare i32 @print(ptr, ...)

define <2 x i8> @integers(i8 %a, <2 x i8> %v, i1) {
  %2 = add nuw nsw i8 %a, 1 /* a comment
  over two lines */
  %7 = udiv exact i8 %2, s0x3
  or disjoint i8 %7, 4
  %less = icmp samesign ult <2 x i8> %v, splat (i8 3)
  %wide = zext nneg i8 %8 to i64
  %narrow = trunc nuw i64 %wide to i8
  %"frozen value" = freeze i8 %narrow
  %in = insertelement <2 x i8> poison, i8 %"frozen value", i32 0
  %mixed = shufflevector <2 x i8> %in, <2 x i8> %v, <2 x i32> <i32 3, i32 poison>
  %lane = extractelement <2 x i8> %mixed, i64 %wide
  %pair = insertvalue { i8, [1 x i8] } undef, i8 %lane, 1, 0
  %back = extractvalue { i8, [1 x i8] } %pair, 1, 0, !annotation !{!"kept"}
  %picked = select <2 x i1> %less, <2 x i8> %mixed, <2 x i8> <i8 1, i8 undef>
  %bits = call i8 @llvm.ctpop(i8 %back)
  %counts = call <2 x i8> @llvm.ctpop(<2 x i8> %picked)
  ret <2 x i8> %counts
}

define float @floats(float %x, <vscale x 2 x double> %v) {
  %sum = fadd fast float %x, 0x3FB99999A0000000
  %negated = fneg nnan ninf float %sum
  %test = fcmp nsz uno float %negated, -1.25e+01
  %long = fpext float %x to x86_fp80
  %scaled = fmul x86_fp80 %long, 0xK3FFF8000000000000000
  %whole = fptosi x86_fp80 %scaled to i32
  %again = bitcast i32 %whole to float
  %spread = shufflevector <vscale x 2 x double> %v, <vscale x 2 x double> poison, <vscale x 2 x i32> zeroinitializer
  %result = select reassoc i1 %test, float %again, float %x
  ret float %result
}

define void @memory(ptr %p, i64 %n, <2 x i64> %offsets) {
  %array = alloca { i8, i32 }, i64 %n, align 16
  %far = alloca i8, addrspace(5)
  %field = getelementptr nusw { i8, i32 }, ptr %array, i64 1, i32 1
  %fields = getelementptr { i8, i32 }, ptr %array, <2 x i64> %offsets, <2 x i32> splat (i32 1)
  %old = load atomic volatile i32, ptr %field syncscope("singlethread") acquire, align 4, !range !{i32 0, i32 9}
  store i32 %old, ptr %p, !tbaa !0
  %swap = cmpxchg weak ptr %p, i32 %old, i32 0 acq_rel monotonic
  %most = atomicrmw volatile fmax ptr %p, float 1.0 seq_cst, align 8
  fence release
  %address = ptrtoaddr ptr %p to i64
  %next = va_arg ptr %p, i32
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr %array, i64 %n, i1 false)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "nonnull"(ptr %p) ]
  ret void
}

define i32 @control(i32 %n, ptr %target, ...) {
  switch i32 %n, label %loop [ i32 0, label %"the end"
                               i32 1, label %"the end" ]
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %next = tail call i32 (ptr, ...) @print(ptr nonnull %target, i32 signext %i) nounwind [ "deopt"() ]
  indirectbr ptr %target, [label %loop, label %jump]
jump:
  callbr void asm sideeffect "jmp ${0:l}", "!i"() to label %"the end" [label %never]
never:
  unreachable
dead:
  %itself = add i32 %itself, 1
  br label %dead
"the end":
  %same = phi <2 x i8> [ zeroinitializer, %0 ], [ <i8 0, i8 0>, %0 ], [ poison, %jump ]
  %forwarded = musttail call i32 (i32, ptr, ...) @control(i32 %n, ptr %target, ...)
  ret i32 %forwarded
  uselistorder i32 %n, { 1, 0 }
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
