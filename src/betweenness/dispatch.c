#include "betweenness/kernel.h"
#include "machine/cpu.h"

static const cot_kernel_functions KERNELS[] = {
#ifdef __x86_64__
    [COT_KERNEL_AVX512] = {cot_search_avx512, cot_sweep_avx512, cot_measure_avx512},
    [COT_KERNEL_AVX2] = {cot_search_avx2, cot_sweep_avx2, cot_measure_avx2},
#endif
    [COT_KERNEL_PORTABLE] = {cot_search_portable, cot_sweep_portable, cot_measure_portable},
};

cot_status cot_kernel_choose(cot_kernel kernel, cot_kernel_functions *functions, cot_error *err)
{
    const cot_status status = cot_cpu_choose(kernel, &kernel, err);
    if (status == COT_OK)
        *functions = KERNELS[kernel];
    return status;
}
