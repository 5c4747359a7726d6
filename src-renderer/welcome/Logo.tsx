import "./welcome.css";
import type { ReactNode } from "react";
import icon from "../../resources/icon.svg?inline";

export const Logo = (): ReactNode => <img className="logo" src={icon} alt="" />;
