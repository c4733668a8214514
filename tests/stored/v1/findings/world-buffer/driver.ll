@driver.buffer0 = internal global [96 x i8] zeroinitializer, align 64
@driver.bytes3 = private constant [96 x i8] c"\AA\F6\9C\D8\D76\ED\19\EA\E4\F1\B9\1C\ED\E3\06?\CF<\85\D7y\C4\01>V\15p[\89\EF\94S\C5\BD}\9C\E4\FC\E7q\8F\C8\8AF\ECQ\A9\90\C4\FB\D8\03y\87{\FD2g\8A]\C3\DA'mq\BD\F5OL\BE\1D5\83\00\C1\CEV\C5\A0\9E0\ED\01\93X\93\A7\B4\E8\E8\7Fv\07@\0C"
@driver.bytes6 = private constant [17 x i8] c"@f returns %llu\0A\00"

declare ptr @__errno_location()

define internal void @driver.observe() {
  ret void
}

declare i32 @f(ptr)

declare void @llvm.memcpy.p0.p0.i64(ptr captures(none), ptr captures(none), i64, i1 immarg) #0

define i32 @main() {
  call void @llvm.memcpy.p0.p0.i64(ptr @driver.buffer0, ptr @driver.bytes3, i64 96, i1 false)
  %v1 = call ptr @__errno_location()
  store i32 0, ptr %v1, align 4
  %v2 = call i32 @f(ptr @driver.buffer0)
  %v3 = bitcast i32 %v2 to i32
  %v4 = zext i32 %v3 to i64
  %v5 = call ptr @__errno_location()
  %v6 = load i32, ptr %v5, align 4
  %v7 = call i32 (ptr, ...) @printf(ptr @driver.bytes6, i64 %v4)
  store i32 %v6, ptr %v5, align 4
  call void @driver.observe()
  ret i32 0
}

declare i32 @printf(ptr, ...)

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
