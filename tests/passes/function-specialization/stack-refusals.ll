; RUN: -passes=function-specialization -force-specialization
; Only the first two slots become constants. Each of the others is named for what stands in the way.
@kept = global ptr null

define i8 @read(ptr readonly captures(none) %p) {
  %first = getelementptr i8, ptr %p, i64 0
  %r = load i8, ptr %first
  ret i8 %r
}

define void @captures(ptr readonly %p) {
  store ptr %p, ptr @kept
  store ptr null, ptr @kept
  ret void
}

define i8 @may_write(ptr captures(none) %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define void @entry(i8 noundef %x) {
  %marked = alloca i8
  call void @llvm.lifetime.start.p0(ptr %marked)
  store i8 1, ptr %marked
  call i8 @read(ptr %marked)
  call void @llvm.lifetime.end.p0(ptr %marked)

  %loaded = alloca i8
  store i8 2, ptr %loaded
  load i8, ptr %loaded
  call i8 @read(ptr %loaded)

  %stored_twice = alloca i8
  store i8 3, ptr %stored_twice
  call i8 @read(ptr %stored_twice)
  store i8 4, ptr %stored_twice

  %variable = alloca i8
  store i8 5, ptr %variable
  store i8 %x, ptr %variable
  call i8 @read(ptr %variable)

  %volatile = alloca i8
  store volatile i8 6, ptr %volatile
  call i8 @read(ptr %volatile)

  %array = alloca i8, i32 2
  store i8 7, ptr %array
  call i8 @read(ptr %array)

  %wider = alloca i16
  store i8 8, ptr %wider
  call i8 @read(ptr %wider)

  %writable = alloca i8
  store i8 9, ptr %writable
  call i8 @read(ptr writable dereferenceable(1) %writable)

  %captured = alloca i8
  store i8 10, ptr %captured
  call void @captures(ptr %captured)

  %not_readonly = alloca i8
  store i8 11, ptr %not_readonly
  call i8 @may_write(ptr %not_readonly)
  ret void
}

; EXPECT:
; applied: function-specialization: @read: specialized as @read.specialized.1 for %p pointing to 1 (forced)
; applied: function-specialization: @read: specialized as @read.specialized.2 for %p pointing to 2 (forced)
; applied: function-specialization: @read.specialized.1: instructions removed: 2
; applied: function-specialization: @read.specialized.2: instructions removed: 2
; @kept = global ptr null
; @specialized.arg.1 = internal unnamed_addr constant i8 1, align 1
; @specialized.arg.2 = internal unnamed_addr constant i8 2, align 1
;
; define i8 @read(ptr readonly captures(none) %p) {
;   %first = getelementptr i8, ptr %p, i64 0
;   %r = load i8, ptr %first, align 1
;   ret i8 %r
; }
;
; define void @captures(ptr readonly %p) {
;   store ptr %p, ptr @kept, align 8
;   store ptr null, ptr @kept, align 8
;   ret void
; }
;
; define i8 @may_write(ptr captures(none) %p) {
;   %r = load i8, ptr %p, align 1
;   ret i8 %r
; }
;
; define void @entry(i8 noundef %x) {
;   %marked = alloca i8, align 1
;   call void @llvm.lifetime.start.p0(ptr %marked)
;   store i8 1, ptr %marked, align 1
;   %1 = call i8 @read.specialized.1(ptr @specialized.arg.1)
;   call void @llvm.lifetime.end.p0(ptr %marked)
;   %loaded = alloca i8, align 1
;   store i8 2, ptr %loaded, align 1
;   %2 = load i8, ptr %loaded, align 1
;   %3 = call i8 @read.specialized.2(ptr @specialized.arg.2)
;   %stored_twice = alloca i8, align 1
;   store i8 3, ptr %stored_twice, align 1
;   %4 = call i8 @read(ptr %stored_twice)
;   store i8 4, ptr %stored_twice, align 1
;   %variable = alloca i8, align 1
;   store i8 5, ptr %variable, align 1
;   store i8 %x, ptr %variable, align 1
;   %5 = call i8 @read(ptr %variable)
;   %volatile = alloca i8, align 1
;   store volatile i8 6, ptr %volatile, align 1
;   %6 = call i8 @read(ptr %volatile)
;   %array = alloca i8, i32 2, align 1
;   store i8 7, ptr %array, align 1
;   %7 = call i8 @read(ptr %array)
;   %wider = alloca i16, align 2
;   store i8 8, ptr %wider, align 1
;   %8 = call i8 @read(ptr %wider)
;   %writable = alloca i8, align 1
;   store i8 9, ptr %writable, align 1
;   %9 = call i8 @read(ptr writable dereferenceable(1) %writable)
;   %captured = alloca i8, align 1
;   store i8 10, ptr %captured, align 1
;   call void @captures(ptr %captured)
;   %not_readonly = alloca i8, align 1
;   store i8 11, ptr %not_readonly, align 1
;   %10 = call i8 @may_write(ptr %not_readonly)
;   ret void
; }
;
; declare void @llvm.lifetime.end.p0(ptr captures(none)) #0
;
; declare void @llvm.lifetime.start.p0(ptr captures(none)) #0
;
; define internal i8 @read.specialized.1(ptr readonly captures(none) %p) {
;   ret i8 1
; }
;
; define internal i8 @read.specialized.2(ptr readonly captures(none) %p) {
;   ret i8 2
; }
;
; attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
