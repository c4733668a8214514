@to = global [2 x i8] zeroinitializer
@from = global [2 x i8] zeroinitializer

define void @entry() {
  %1 = load i16, ptr @from, align 1
  store i16 %1, ptr @to, align 1
  ret void
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i32(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i32, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
