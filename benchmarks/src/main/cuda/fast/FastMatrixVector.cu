#include "../rows/MatrixVector.cu"
