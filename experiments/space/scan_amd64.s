//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// ADD_SQUARE adds to sum the squared gaps, along the axis at AX, between the node in Y8 and eight others.
#define ADD_SQUARE(offset, sum) \
	VPSUBD      offset(AX)(SI*4), Y8, Y1; \
	VCVTDQ2PS   Y1, Y1;                   \
	VFMADD231PS Y1, Y1, sum

// FLUSH writes the lanes that the last KEEP left in Y6, Y7 and Y9.
#define FLUSH \
	MOVQ    pending-72(SP), AX; \
	VMOVDQU Y6, (AX);           \
	VMOVDQU Y7, (AX)(R15*1);    \
	VMOVUPS Y9, (AX)(R15*2)

// KEEP appends those of the first DX lanes whose r2 is within the limit, and moves on by eight nodes. The writing
// lags by one vector: its address depends on the comparisons before it, and AMD's Zen 3 holds back later reads
// until that is known.
#define KEEP(r2) \
	VCMPPS       $2, Y15, r2, Y1;    \
	FLUSH;                           \
	VMOVMSKPS    Y1, AX;             \
	BZHIL        DX, AX, AX;         \
	VPMOVZXBD    (BX)(AX*8), Y1;     \
	VPERMPS      r2, Y1, Y9;         \
	VMOVD        SI, X2;             \
	VPBROADCASTD X2, Y2;             \
	VPADDD       Y2, Y1, Y7;         \
	VMOVDQA      Y14, Y6;            \
	MOVQ         R9, pending-72(SP); \
	POPCNTL      AX, AX;             \
	LEAQ         (R9)(AX*4), R9;     \
	ADDQ         $8, SI

// DI the rowScan    R8 node + 1     R9 next place in found   R15 bytes in a third of found   BX packLanes
// R10 next row      R11 &start[from]   R12 &start[to]        SI other node                   DX nodes left in the run
// R14 first axis    CX second axis     R13 bytes in an axis
// Y10, Y11 the node on those axes      Y13 all −1            Y14 node                        Y15 limit
TEXT ·scanRowAVX2(SB), NOSPLIT, $72-8
	MOVQ         s+0(FP), DI
	MOVQ         rowScan_node(DI), R8
	VPBROADCASTD rowScan_node(DI), Y14
	VPCMPEQD     Y13, Y13, Y13
	VBROADCASTSS rowScan_limit(DI), Y15
	LEAQ         ·packLanes(SB), BX

	MOVQ (rowScan_found+Candidates_I)(DI), R9
	MOVQ (rowScan_found+Candidates_J)(DI), R15
	SUBQ R9, R15
	LEAQ (4*const_batchPairs)(R9), AX
	MOVQ AX, full-40(SP)
	MOVQ rowScan_count(DI), AX
	LEAQ (R9)(AX*4), R9
	MOVQ R9, pending-72(SP) // the first FLUSH writes nothing that counts

	MOVQ rowScan_rows(DI), AX
	MOVQ (rowScan_rows+8)(DI), DX
	LEAQ (AX)(DX*4), AX
	MOVQ AX, rowsEnd-8(SP)

	MOVQ    rowScan_lattice(DI), R14
	MOVQ    rowScan_rowAxis(DI), AX
	LEAQ    (R14)(AX*4), AX
	MOVQ    AX, rowAxis-48(SP)
	MOVQ    (rowScan_lattice+8)(DI), AX
	LEAQ    (R14)(AX*4), AX
	MOVQ    AX, latticeEnd-32(SP)
	MOVQ    rowScan_stride(DI), R13
	SHLQ    $2, R13
	LEAQ    (R14)(R13*1), CX
	CMPQ    CX, AX
	CMOVQEQ R14, CX                     // with one axis, the first stands in for the second
	SUBQ    R13, AX
	SUBQ    R13, AX
	SUBQ    R14, AX
	MOVQ    AX, beyondTwo-56(SP)        // has the sign of d − 2
	MOVQ    $0, wrapTo-24(SP)

node:
	VPBROADCASTD (R14)(R8*4), Y10
	VPBROADCASTD (CX)(R8*4), Y11
	MOVQ         rowAxis-48(SP), AX
	MOVL         (AX)(R8*4), R11
	INCQ         R8
	IMULQ        rowScan_scale(DI), R11
	SHRQ         $32, R11
	MOVQ         rowScan_reach(DI), AX
	LEAQ         1(R11)(AX*1), R12
	SUBQ         AX, R11
	JLT          pastStart
	CMPQ         R12, rowScan_rowCells(DI)
	JGT          pastEnd

cells:
	MOVQ rowScan_start(DI), AX
	LEAQ (AX)(R11*4), R11
	LEAQ (AX)(R12*4), R12
	MOVQ rowScan_rows(DI), R10

row:
	MOVL    (R10), AX
	MOVL    (R11)(AX*4), SI
	MOVL    (R12)(AX*4), DX
	CMPQ    SI, R8
	CMOVQLT R8, SI
	SUBQ    SI, DX
	CMPQ    DX, $32
	JCC     block           // also if negative

	// An empty run also takes one round, with no lane kept: that is cheaper than a branch.
vector:
	VPSUBD      (R14)(SI*4), Y10, Y3
	VPSUBD      (CX)(SI*4), Y11, Y1
	VCVTDQ2PS   Y3, Y3
	VCVTDQ2PS   Y1, Y1
	VMULPS      Y3, Y3, Y3
	VFMADD213PS Y3, Y1, Y1
	CMPQ        beyondTwo-56(SP), $0
	JNE         otherDimension
	VMOVAPS     Y1, Y3

keep:
	KEEP(Y3)
	SUBQ $8, DX
	JGT  vector

nextRow:
	ADDQ $4, R10
	CMPQ R10, rowsEnd-8(SP)
	JCS  row
	CMPQ wrapTo-24(SP), $0
	JNE  wrapped

nextNode:
	VPSUBD Y13, Y14, Y14
	CMPQ   R8, rowScan_end(DI)
	JGE    done
	CMPQ   R9, full-40(SP)
	JCS    node

done:
	FLUSH
	MOVQ R8, rowScan_node(DI)
	SUBQ (rowScan_found+Candidates_I)(DI), R9
	SHRQ $2, R9
	MOVQ R9, rowScan_count(DI)
	VZEROUPPER
	RET

otherDimension:
	JLT     keep
	VMOVAPS Y1, Y3
	LEAQ    (CX)(R13*1), AX

axis:
	VPBROADCASTD -4(AX)(R8*4), Y8
	ADD_SQUARE(0, Y3)
	ADDQ         R13, AX
	CMPQ         AX, latticeEnd-32(SP)
	JCS          axis
	JMP          keep

	// A long run goes 32 nodes at a time. In a high dimension most such blocks hold no pair.
block:
	JLT    nextRow
	VXORPS Y0, Y0, Y0
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	MOVQ   R14, AX

blockAxis:
	VPBROADCASTD -4(AX)(R8*4), Y8
	ADD_SQUARE(0, Y0)
	ADD_SQUARE(32, Y3)
	ADD_SQUARE(64, Y4)
	ADD_SQUARE(96, Y5)
	ADDQ         R13, AX
	CMPQ         AX, latticeEnd-32(SP)
	JCS          blockAxis

	VMINPS  Y0, Y3, Y1
	VMINPS  Y4, Y5, Y2
	VMINPS  Y1, Y2, Y1
	VCMPPS  $2, Y15, Y1, Y1
	VTESTPS Y1, Y1
	JNE     blockHasPairs
	ADDQ    $32, SI

nextBlock:
	SUBQ $32, DX
	CMPQ DX, $32
	JGE  block
	JMP  vector

blockHasPairs:
	MOVQ DX, left-64(SP)
	MOVL $8, DX
	KEEP(Y0)
	KEEP(Y3)
	KEEP(Y4)
	KEEP(Y5)
	MOVQ left-64(SP), DX
	JMP  nextBlock

	// The cells past either end of the row are kept for a second pass, which only a torus makes.
pastStart:
	MOVQ rowScan_rowCells(DI), AX
	ADDQ AX, R11
	MOVQ R11, wrapFrom-16(SP)
	MOVQ AX, wrapTo-24(SP)
	XORL R11, R11
	JMP  cells

pastEnd:
	MOVQ rowScan_rowCells(DI), AX
	SUBQ AX, R12
	MOVQ $0, wrapFrom-16(SP)
	MOVQ R12, wrapTo-24(SP)
	MOVQ AX, R12
	JMP  cells

wrapped:
	MOVQ wrapFrom-16(SP), R11
	MOVQ wrapTo-24(SP), R12
	MOVQ $0, wrapTo-24(SP)
	CMPB rowScan_wraps(DI), $0
	JEQ  nextNode
	JMP  cells
