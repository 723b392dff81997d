//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// AHEAD is the bytes of 16 edges, which take about as long to join as a read from memory does.
#define AHEAD 128

// STEP follows one more link from both ends of the edge.
#define STEP \
	ADDQ (SI)(CX*8), AX;  \
	ADDQ (SI)(DX*8), BX;  \
	LEAL (AX)(R13*1), CX; \
	LEAL (BX)(R14*1), DX

// AT_ROOTS sets the zero flag if both ends have reached their roots.
#define AT_ROOTS \
	MOVL (SI)(CX*8), R15; \
	ORL  (SI)(DX*8), R15

// DI next edge   SI links   R8 sizes   R9 x   R10 pairs   R11 largest   R12 crossed
// R13, R14 the edge's ends   AX, BX the sums of the links followed from them   CX, DX the nodes so reached
TEXT ·join(SB), NOSPLIT, $16-32
	MOVQ  f+0(FP), AX
	MOVQ  edges_base+8(FP), DI
	MOVQ  edges_len+16(FP), BX
	TESTQ BX, BX
	JEQ   done
	LEAQ  (DI)(BX*8), BX
	MOVQ  BX, end-8(SP)
	MOVQ  forest_links(AX), SI
	MOVQ  forest_sizes(AX), R8
	MOVQ  forest_x(AX), R9
	MOVQ  forest_pairs(AX), R10
	MOVL  forest_largest(AX), R11
	MOVQ  forest_crossed(AX), R12

	SUBQ    $AHEAD, BX
	CMPQ    (forest_links+8)(AX), $const_cachedNodes
	CMOVQLE DI, BX
	MOVQ    BX, aheadEnd-16(SP)                      // edges before it read ahead

edge:
	CMPQ DI, aheadEnd-16(SP)
	JCS  readAhead

find:
	MOVL (DI), R13
	MOVL 4(DI), R14
	MOVQ (SI)(R13*8), AX
	MOVQ (SI)(R14*8), BX
	LEAL (AX)(R13*1), CX
	CMPQ BX, $1         // overflows only for alone, the least int64
	JOS  attach
	LEAL (BX)(R14*1), DX
	STEP
	AT_ROOTS
	JNE  deeper

roots:
	MOVQ AX, (SI)(R13*8)
	MOVQ BX, (SI)(R14*8)
	ADDQ R13, AX
	ADDQ R14, BX
	SUBQ BX, AX

	// The gap along the first axis differs from its value modulo a turn if the edge crosses the seam.
	MOVL    (R9)(R13*4), R13
	MOVL    (R9)(R14*4), R14
	SUBQ    R14, R13
	MOVLQSX R13, R14
	CMPQ    R13, R14
	JNE     seam

compare:
	CMPL CX, DX
	JNE  merge
	ORQ  AX, R12
	ADDQ $8, DI
	CMPQ DI, end-8(SP)
	JCS  edge
	JMP  store

	// AX is the link from the second root to the first.
merge:
	MOVL (R8)(CX*4), R13
	MOVL (R8)(DX*4), R14
	MOVL R13, BX
	ORL  R14, BX
	ANDL $const_sizeMask, R13
	ANDL $const_sizeMask, R14
	ANDL $~const_sizeMask, BX
	CMPL BX, $~const_sizeMask
	JEQ  spans

sum:
	ADDL    R13, BX
	ADDL    R14, BX
	MOVL    BX, (R8)(CX*4)
	MOVL    BX, (R8)(DX*4)
	ANDL    $const_sizeMask, BX
	CMPL    BX, R11
	CMOVLHI BX, R11

	// R15 is still 0.
	CMPL    R13, R14
	CMOVQCC AX, R15
	MOVQ    R15, (SI)(DX*8)
	SUBQ    AX, R15
	MOVQ    R15, (SI)(CX*8)
	IMULQ   R13, R14
	ADDQ    R14, R10

	ADDQ $8, DI
	CMPQ DI, end-8(SP)
	JCS  edge
	JMP  store

	// The second end is alone, and is hung on the first end's root.
attach:
	ADDQ (SI)(CX*8), AX
	LEAL (AX)(R13*1), CX
	CMPL (SI)(CX*8), $0
	JNE  attach
	MOVQ AX, (SI)(R13*8)
	ADDQ R13, AX
	SUBQ R14, AX

	MOVL    (R9)(R13*4), R13
	MOVL    (R9)(R14*4), DX
	SUBQ    DX, R13
	MOVLQSX R13, DX
	SUBQ    R13, AX
	ADDQ    DX, AX
	MOVQ    AX, (SI)(R14*8)

	MOVL    (R8)(CX*4), BX
	INCL    BX
	MOVL    BX, (R8)(CX*4)
	ANDL    $const_sizeMask, BX
	LEAQ    -1(R10)(BX*1), R10
	CMPL    BX, R11
	CMOVLHI BX, R11

	ADDQ $8, DI
	CMPQ DI, end-8(SP)
	JCS  edge

store:
	MOVQ f+0(FP), AX
	MOVQ R10, forest_pairs(AX)
	MOVL R11, forest_largest(AX)
	MOVQ R12, forest_crossed(AX)

done:
	RET

	// Steps come in twos, since an odd number would leave the mark of a node that is alone in the sum.
deeper:
	STEP
	STEP
	AT_ROOTS
	JNE deeper
	JMP roots

readAhead:
	MOVL       AHEAD(DI), R13
	MOVL       (AHEAD+4)(DI), R14
	PREFETCHT0 (SI)(R13*8)
	PREFETCHT0 (SI)(R14*8)
	PREFETCHT0 (R9)(R13*4)
	PREFETCHT0 (R9)(R14*4)
	PREFETCHT0 (R8)(R13*4)
	JMP        find

seam:
	SUBQ R13, AX
	ADDQ R14, AX
	JMP  compare

spans:
	ORQ $1, R12
	JMP sum

// The writing lags by one edge, which waits in R15 with its address in R14. AMD's Zen 3 holds back later reads
// until a write's address is known.
TEXT ·fill(SB), NOSPLIT, $0-88
	MOVQ open_base+0(FP), DI
	MOVQ edges_base+24(FP), SI
	MOVQ edges_len+32(FP), R8
	MOVQ stageOf_base+48(FP), R9
	XORL CX, CX
	XORL AX, AX
	LEAQ done+72(FP), R14 // a harmless place for the first write
	JMP  more

edge:
	MOVQ    (SI)(CX*8), R10
	MOVQ    R10, R11
	ROLQ    $32, R11                    // the edge turned round
	MOVL    R10, AX
	MOVL    R11, BX
	MOVL    (R9)(AX*4), AX
	MOVL    (R9)(BX*4), BX
	CMPL    AX, BX
	CMOVLLS BX, AX
	CMOVQHI R11, R10
	SHLQ    $4, AX                      // an openPage has 16 bytes
	MOVQ    openPage_used(DI)(AX*1), DX
	CMPQ    DX, $const_pagePairs
	JEQ     stop
	MOVQ    openPage_page(DI)(AX*1), BX
	MOVQ    R15, (R14)
	LEAQ    (BX)(DX*8), R14
	MOVQ    R10, R15
	INCQ    DX
	MOVQ    DX, openPage_used(DI)(AX*1)
	INCQ    CX

more:
	CMPQ CX, R8
	JLT  edge

stop:
	MOVQ R15, (R14)
	SHRQ $4, AX
	MOVQ CX, done+72(FP)
	MOVQ AX, stage+80(FP)
	RET
