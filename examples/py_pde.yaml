# py-pde's CahnHilliardPDE, in its own variable: f = (c^2 - 1)^2 / 4, and kappa is its interface_width.
model: {kind: binary, wells: [-1, 1], barrier: 0.25, kappa: 1.25, mobility: 1}
grid: {spacing: 1, boundary: periodic}
