"""What every host runs. With `slr` defined, it leaves its digits in `result`. It is valid restricted code too."""
# ruff: noqa: F821

fit = slr.example("calculus", at=50)
steer = slr.example("steer", at=4, calibrate=6)
feedback = slr.check(fit, {"Sxx": "2744", "b": ".6902", "t*": "2.262", "y_hat": "79.28"})
result = "\n".join(
    [
        fit.steps().text(),
        steer.steps(digits=8).text(),
        steer.diagnose().text(),
        fit.plot("bands").svg(),
        feedback.text(),
        repr([fit.slope, fit.p_slope, fit.prediction_interval, steer.p_slope, slr.distributions.t.isf(1e-20, 7)]),
        str(slr.practice(5)),
    ]
)
