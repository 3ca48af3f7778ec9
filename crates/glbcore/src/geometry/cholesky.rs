//! Solves a sparse, positive definite system with faer's column-by-column factorisation. Its general entry point also
//! links dense kernels, which add megabytes to a binary and gain little on a surface.

use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::perm::{PermRef, permute_rows};
use faer::sparse::SparseColMatRef;
use faer::sparse::linalg::amd;
use faer::sparse::linalg::cholesky::simplicial::{self, SimplicialLltRef};
use faer::sparse::utils::{permute_self_adjoint_scratch, permute_self_adjoint_to_unsorted};
use faer::{Conj, Mat, MatMut, Par, Side};

/// Each thread solves for this many columns at a time.
const COLUMNS_AT_ONCE: usize = 4;

/// Replaces each column of `values` by its solution. None when the matrix cannot be factorised.
pub(super) fn solve(upper: SparseColMatRef<usize, f64>, values: &mut Mat<f64>) -> Option<()> {
    let (rows, filled) = (upper.nrows(), upper.compute_nnz());
    let mut scratch = MemBuffer::new(StackReq::any_of(&[
        amd::order_scratch::<usize>(rows, filled),
        permute_self_adjoint_scratch::<usize>(rows),
        simplicial::prefactorize_symbolic_cholesky_scratch::<usize>(rows, filled),
        simplicial::factorize_simplicial_symbolic_cholesky_scratch::<usize>(rows),
        simplicial::factorize_simplicial_numeric_llt_scratch::<usize, f64>(rows),
    ]));
    let stack = MemStack::new(&mut scratch);

    let (mut forwards, mut backwards) = (vec![0; rows], vec![0; rows]);
    amd::order(&mut forwards, &mut backwards, upper.symbolic(), amd::Control::default(), stack).ok()?;
    let order = PermRef::new_checked(&forwards, &backwards, rows);
    let (mut entries, mut starts, mut indices) = (vec![0.0; filled], vec![0; rows + 1], vec![0; filled]);
    let side = Side::Upper;
    let ordered =
        permute_self_adjoint_to_unsorted(&mut entries, &mut starts, &mut indices, upper, order, side, side, stack);
    let ordered = faer::reborrow::Reborrow::rb(&ordered);

    let (mut tree, mut counts) = (vec![0; rows], vec![0; rows]);
    let tree = simplicial::prefactorize_symbolic_cholesky(&mut tree, &mut counts, ordered.symbolic(), stack);
    let pattern = simplicial::factorize_simplicial_symbolic_cholesky(ordered.symbolic(), tree, &counts, stack).ok()?;
    let mut factor = vec![0.0; pattern.len_val()];
    simplicial::factorize_simplicial_numeric_llt(&mut factor, ordered, Default::default(), &pattern, stack).ok()?;

    let mut solutions = Mat::zeros(rows, values.ncols());
    permute_rows(solutions.as_mut(), values.as_ref(), order);
    substitute(SimplicialLltRef::new(&pattern, &factor), solutions.as_mut());
    permute_rows(values.as_mut(), solutions.as_ref(), order.inverse());
    Some(())
}

fn substitute(factor: SimplicialLltRef<usize, f64>, values: MatMut<f64>) {
    let columns = values.ncols();
    if columns <= COLUMNS_AT_ONCE {
        return factor.solve_in_place_with_conj(Conj::No, values, Par::Seq, MemStack::new(&mut []));
    }
    let (first, second) = values.split_at_col_mut((columns / 2).next_multiple_of(COLUMNS_AT_ONCE));
    rayon::join(|| substitute(factor, first), || substitute(factor, second));
}
